package mastodon

import (
	"net/http"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// emptyLists are those that apps load unasked, of things that the site lacks. An error there could fail a whole screen.
var emptyLists = []string{
	v1 + "/accounts/familiar_followers",
	accountPath + "/featured_tags",
	accountPath + "/lists",
	v1 + "/announcements",
	v1 + "/bookmarks",
	v1 + "/conversations",
	v1 + "/custom_emojis",
	v1 + "/domain_blocks",
	v1 + "/endorsements",
	v1 + "/featured_tags",
	v1 + "/filters",
	v1 + "/followed_tags",
	v1 + "/instance/peers",
	v1 + "/lists",
	v1 + "/scheduled_statuses",
	v1 + "/suggestions",
	v1 + "/trends",
	v1 + "/trends/links",
	v1 + "/trends/statuses",
	v1 + "/trends/tags",
	v2 + "/filters",
	v2 + "/suggestions",
}

var errPoll = invalid("this site has no polls; remove the poll, and ask in the caption of a picture")

// refusals are what a person is told who presses a button for something that the site lacks.
var refusals = []struct {
	path string
	err  error
}{
	{statusPath + "/bookmark", invalid("this site has no bookmarks; like the post, and find it again among your favourites")},
	{statusPath + "/pin", invalid("this site has no pinned posts; put the post's link in your bio")},
	{statusPath + "/mute", invalid("this site cannot mute one conversation; mute the person instead")},
	{v1 + "/polls/{poll}/votes", errPoll},
	{v1 + "/tags/{tag}/follow", invalid("on this site you can follow people, but not tags; search for the tag to see its posts")},
	{v1 + "/lists", invalid("this site has no lists; all whom you follow are in your home timeline")},
	{v1 + "/filters", errFilter},
	{v2 + "/filters", errFilter},
}

var errFilter = invalid("this site cannot filter by words; mute the person instead")

func (*handler) unsupportedRoutes() []route.Route {
	routes := []route.Route{{
		Method: "POST", Path: v1 + "/accounts", Access: anyone, Class: read,
		Handle: refuse(blog.Errorf(blog.SignupClosed, "an app cannot make an account here; sign up on the web site, then sign in from the app")),
	}}
	for _, path := range emptyLists {
		routes = append(routes, route.Route{Method: "GET", Path: path, Access: anyone, Class: read, Handle: emptyList})
	}
	for _, refusal := range refusals {
		routes = append(routes, route.Route{Method: "POST", Path: refusal.path, Access: actor, Class: read, Handle: refuse(refusal.err)})
	}
	return routes
}

func emptyList(w http.ResponseWriter, _ *route.Request) error { return writeList(w, nil) }

func refuse(err error) route.HandleFunc {
	return func(http.ResponseWriter, *route.Request) error { return err }
}
