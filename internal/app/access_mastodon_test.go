package app_test

import (
	"net/http"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/testenv"
)

// appView is what the cast's apps know.
type appView struct {
	// callers call the writer, as each viewer's app. An app is never an admin, so the admin's own token stands in for one.
	callers map[string]*testenv.Client
	// accounts, statuses and replies have the ids of each author, of each post, and of the comment on it.
	accounts, statuses, replies map[string]string
}

// connectApps comes while every author is public.
func (c *cast) connectApps() {
	app, boss := c.writer.RegisterApp("Phone"), c.callers[admin]
	c.apps = appView{map[string]*testenv.Client{stranger: c.callers[stranger], admin: boss}, map[string]string{}, map[string]string{}, map[string]string{}}
	for _, viewer := range roles {
		if c.apps.callers[viewer.login] == nil {
			c.apps.callers[viewer.login] = c.callers[viewer.login].Connect(app, "read write")
		}
	}
	for _, author := range authors {
		var account struct{ ID string }
		var statuses []struct{ ID string }
		boss.Get("/api/v1/accounts/lookup?acct=" + author).Want(http.StatusOK).Decode(&account)
		boss.Get("/api/v1/accounts/" + account.ID + "/statuses").Want(http.StatusOK).Decode(&statuses)
		c.apps.accounts[author] = account.ID
		slices.Reverse(statuses)
		for i, post := range postsOf(author) {
			var thread struct{ Descendants []struct{ ID string } }
			boss.Get("/api/v1/statuses/" + statuses[i].ID + "/context").Want(http.StatusOK).Decode(&thread)
			c.apps.statuses[post], c.apps.replies[post] = statuses[i].ID, thread.Descendants[0].ID
		}
	}
}

func (v appView) fill(request, author, post string) string {
	return strings.NewReplacer("{account}", v.accounts[author], "{status}", v.statuses[post], "{reply}", v.replies[post]).Replace(request)
}

func ifReadOrOwn(viewer role, author string, sees verdict) bool {
	return author == viewer.login || ifRead(viewer, author, sees)
}

// An author's own post comes with the notification that it was liked.
func ifMentionedOrOwn(viewer role, author string, sees verdict) bool {
	return author == viewer.login || ifMentioned(viewer, author, sees)
}

func ifActive(_ role, author string, _ verdict) bool { return author != suspendedAuthor }

// A list that is withheld is empty here, as in Mastodon, and not refused.
var allAnswered = [3]int{200, 200, 200}

func mastodonRows() map[string]row {
	rows := map[string]row{
		"GET /api/v1/timelines/home":                  {statuses: allAnswered, mark: captionOf, marked: ifReadOrOwn, listsPosts: true},
		"GET /api/v1/timelines/public":                sitePosts,
		"GET /api/v1/timelines/tag/{tag}":             sitePosts,
		"GET /api/v1/notifications":                   {statuses: allAnswered, mark: captionOf, marked: ifMentionedOrOwn, listsPosts: true},
		"GET /api/v1/accounts/{account}":              profile,
		"GET /api/v1/accounts/lookup":                 profile.with("?acct={login}"),
		"GET /api/v1/accounts/search":                 {statuses: allAnswered, mark: bioOf, marked: ifActive, query: "?q={login}"},
		"GET /api/v2/search":                          {statuses: allAnswered, mark: captionOf, marked: ifVisible, listsPosts: true, omits: narrower[:1], query: "?q=caption&account_id={account}"},
		"GET /api/v1/accounts/{account}/statuses":     {statuses: allAnswered, mark: captionOf, marked: ifVisible, listsPosts: true},
		"GET /api/v1/accounts/{account}/followers":    {statuses: allAnswered, mark: friendOf, marked: unlessWithheld},
		"GET /api/v1/accounts/{account}/following":    {statuses: allAnswered, mark: friendOf, marked: unlessWithheld},
		"GET /api/v1/statuses/{status}":               onePost,
		"GET /api/v1/statuses/{status}/source":        onePost,
		"GET /api/v1/statuses/{status}/history":       onePost,
		"GET /api/v1/statuses/{status}/context":       reactions,
		"GET /api/v1/statuses/{status}/favourited_by": reactions,
		"PUT /api/v1/statuses/{status}":               onPost,
		"DELETE /api/v1/statuses/{status}":            onPost,
		"GET /api/v1/statuses/{status}/reblogged_by":  {statuses: reactions.statuses},
		"POST /api/v1/statuses/{status}/reblog":       onPost,
		"POST /api/v1/statuses/{status}/unreblog":     onePost,
		"POST /api/v1/statuses/{status}/favourite":    onPost,
		"POST /api/v1/statuses/{status}/unfavourite":  onePost,
		"POST /api/v1/statuses":                       onPost.with("?status=hi&in_reply_to_id={reply}"),
		"POST /api/v1/reports":                        report.with("?account_id={account}&status_ids[]={status}"),

		"GET /oauth/authorize":          unrelated,
		"GET /oauth/authorize/":         unrelated,
		"POST /oauth/authorize":         unrelated,
		"POST /app/settings/disconnect": unrelated,
	}
	for method, paths := range map[string]string{
		"GET": `/.well-known/nodeinfo /.well-known/oauth-authorization-server /nodeinfo/2.0 /api/v2/instance /api/v2/filters /api/v2/suggestions
			/api/v1/instance/extended_description /api/pictures/avatar.png /api/pictures/header.png /api/pictures/uploads/{login}/{name}
			instance instance/peers instance/rules apps/verify_credentials accounts/verify_credentials accounts/relationships preferences
			favourites follow_requests blocks mutes markers media/{upload} tags/{tag} notifications/unread_count notifications/{notification}
			accounts/familiar_followers accounts/{account}/featured_tags accounts/{account}/lists
			announcements bookmarks conversations custom_emojis domain_blocks endorsements featured_tags filters followed_tags lists
			scheduled_statuses suggestions trends trends/links trends/statuses trends/tags push/subscription`,
		"POST": `/oauth/token /oauth/revoke /api/v2/media /api/v2/filters apps accounts media markers lists filters
			accounts/{account}/follow accounts/{account}/unfollow accounts/{account}/remove_from_followers
			accounts/{account}/block accounts/{account}/unblock accounts/{account}/mute accounts/{account}/unmute
			follow_requests/{account}/authorize follow_requests/{account}/reject notifications/clear notifications/{notification}/dismiss
			statuses/{status}/bookmark statuses/{status}/pin statuses/{status}/mute polls/{poll}/votes tags/{tag}/follow push/subscription`,
		"PUT":    `media/{upload} push/subscription`,
		"PATCH":  `accounts/update_credentials`,
		"DELETE": `media/{upload} profile/avatar push/subscription`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if path[0] != '/' {
				path = "/api/v1/" + path
			}
			rows[method+" "+path] = unrelated
		}
	}
	return rows
}

// checkReplies asks for each comment by its own id, which has no route of its own.
func (c *cast) checkReplies(membersOnly bool) {
	for post := range c.posts {
		for _, viewer := range roles {
			for _, request := range []string{"GET /api/v1/statuses/{reply}", "GET /api/v1/statuses/{reply}/context"} {
				sees := viewer.seesPost(post) && (!membersOnly || viewer.login != stranger)
				sees = sees && (viewer.login != moderator || !strings.HasSuffix(post, held)) // An app has no role.
				if answer := c.ask(viewer, post, request); (answer.Status == http.StatusOK) != sees {
					c.t.Errorf("%s, about %q, for %q: status %d", request, post, viewer.login, answer.Status)
				}
			}
		}
	}
}
