package app_test

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/front/route"
	posting "github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
)

// The authors of the table. Each has a bio, an avatar, a post of each visibility that has a tag and mentions
// every viewer, and a follower whom they follow back, and who likes each post and comments on it.
const (
	publicAuthor    = "open"
	privateAuthor   = "closed"
	suspendedAuthor = "banned"
)

const tag = "sea"

var authors = []string{publicAuthor, privateAuthor, suspendedAuthor}

// verdict is what a viewer may see of an author. It is worked out by hand, apart from the rule under test.
type verdict int

const (
	visible verdict = iota
	// hidden is a suspended author's: no posts, name or bio, but their lists of people.
	hidden
	// withheld is for privacy or a block: no posts or lists, but the name and bio.
	withheld
)

// A post is known by its author's login, to which any but the public one adds a slash and its visibility.
var narrower = []string{"unlisted", "followers", "me", trashed, held}

// These are no visibilities. Both posts stay public, but one is deleted, and one is edited under review.
const trashed, held = "trashed", "held"

func postsOf(author string) []string {
	posts := []string{author}
	for _, visibility := range narrower {
		posts = append(posts, author+"/"+visibility)
	}
	return posts
}

// seesPost is worked out by hand too.
func (r role) seesPost(post string) bool {
	author, visibility, _ := strings.Cut(post, "/")
	switch {
	case visibility == held && author != suspendedAuthor:
		return slices.Contains([]string{moderator, admin, author}, r.login)
	case r.sees[slices.Index(authors, author)] != visible, visibility == trashed, visibility == held:
		return false
	case visibility == "followers":
		return slices.Contains([]string{"follower", "muted", "muter", admin, author}, r.login)
	case visibility == "me":
		return r.login == author
	}
	return true
}

// role is a viewer, who stands to every author in the same way.
type role struct {
	login string
	// sees has a verdict for each of authors.
	sees [3]verdict
	// reads has the authors whose posts are in the viewer's feed.
	reads []string
}

const (
	stranger  = ""
	admin     = "boss"
	moderator = "warden"
)

var roles = []role{
	{login: stranger, sees: [3]verdict{visible, withheld, hidden}},
	{login: "member", sees: [3]verdict{visible, withheld, hidden}},
	{login: "follower", sees: [3]verdict{visible, visible, hidden}, reads: []string{publicAuthor, privateAuthor}},
	{login: "requester", sees: [3]verdict{visible, withheld, hidden}},
	{login: "removed", sees: [3]verdict{visible, withheld, hidden}},
	{login: "blocked", sees: [3]verdict{withheld, withheld, withheld}},
	{login: "blocker", sees: [3]verdict{withheld, withheld, withheld}},
	// One who is muted cannot tell, and one who mutes can still look.
	{login: "muted", sees: [3]verdict{visible, visible, hidden}, reads: []string{publicAuthor, privateAuthor}},
	{login: "muter", sees: [3]verdict{visible, visible, hidden}},
	{login: privateAuthor, sees: [3]verdict{visible, visible, hidden}},
	{login: moderator, sees: [3]verdict{visible, withheld, hidden}},
	{login: admin, sees: [3]verdict{visible, visible, visible}},
}

// The marks by which an author's things are known in any answer.
func captionOf(post string) string  { return "caption-of-" + strings.Replace(post, "/", "-", 1) + "." }
func bioOf(author string) string    { return "bio-of-" + author }
func albumOf(author string) string  { return "album-of-" + author }
func friendOf(author string) string { return "friend-of-" + author }

// cast is a site of two instances. It is changed through one, and read through the other.
type cast struct {
	t *testing.T
	// reviewer is one more, which holds what is edited through it.
	writer, reader, reviewer *apptest.Site
	// callers call the writer.
	callers map[string]*testenv.Client
	posts   map[string]testenv.Post
	// comments and avatars have the id of each post's, and the version of each author's. albums has the id of each author's, which holds all their posts.
	comments, avatars, albums map[string]string
	apps                      appView
}

// newCast returns a site on which every author and post is still public, and read by all who will ever have followed them.
func newCast(t *testing.T, options app.Options) *cast {
	options.CacheBytes, options.TrashTime = apptest.CacheBytes, time.Hour
	database, together := testenv.OpenSQLite(t, t.TempDir()), apptest.Together(t)
	instance := func() *apptest.Site { return apptest.Serve(t, together(database), options) }
	c := &cast{t: t, writer: instance(), reader: instance(), posts: map[string]testenv.Post{}, comments: map[string]string{}, avatars: map[string]string{}}
	c.albums = map[string]string{}
	options.Review = posting.ReviewAll
	c.reviewer = instance()
	c.callers = map[string]*testenv.Client{stranger: c.writer.Client, admin: c.writer.Admin(admin), moderator: c.writer.Moderator(moderator)}
	marks := []string{"", "#" + tag}
	for _, viewer := range roles {
		if marks = append(marks, "@"+viewer.login); c.callers[viewer.login] == nil {
			c.callers[viewer.login] = c.writer.Member(viewer.login)
		}
	}
	// Those whom a block or a mute parts from the authors have every post in their homes as a repost, and must still be shown none.
	reposter := c.writer.Member("reposter")
	c.callers["blocked"].Subscribe("reposter")
	c.callers["blocker"].Subscribe("reposter")
	c.callers["muter"].Subscribe("reposter")
	for _, author := range authors {
		if c.callers[author] == nil {
			c.callers[author] = c.writer.Member(author)
		}
		c.callers[author].Do("PATCH", "/users/"+author, "bio", bioOf(author)).Want(http.StatusOK)
		c.avatars[author] = path.Base(c.callers[author].SetAvatar(testenv.Picture(0)))
		friend := c.writer.Member(friendOf(author))
		friend.Subscribe(author)
		for _, post := range postsOf(author) {
			c.posts[post] = c.callers[author].Upload(testenv.Picture(0), "caption", captionOf(post)+strings.Join(marks, " "), "alt", captionOf(post)).Post()
			friend.Like(c.posts[post])
			if !options.MembersOnly {
				reposter.Do("PUT", c.posts[post].Path()+"/repost").Want(http.StatusNoContent)
			}
			c.comments[post] = friend.Comment(c.posts[post], "hello")
		}
		var posts []testenv.Post
		for _, post := range postsOf(author) {
			posts = append(posts, c.posts[post])
		}
		c.albums[author] = path.Base(c.callers[author].Album(albumOf(author), posts...))
		c.callers[author].Subscribe(friendOf(author))
	}
	for _, follower := range []string{"follower", "removed", "blocked", "blocker", "muted", "muter"} {
		c.callers[follower].Subscribe(authors...)
	}
	c.connectApps()
	return c
}

// assumeRoles makes everyone what their name says.
func (c *cast) assumeRoles() {
	c.callers[privateAuthor].Do("PATCH", "/users/"+privateAuthor, "private", "true").Want(http.StatusOK)
	c.callers["requester"].Do("POST", "/subscribe", "username", privateAuthor).Want(http.StatusAccepted)
	for _, author := range authors {
		for _, visibility := range narrower {
			switch path := c.posts[author+"/"+visibility].Path(); visibility {
			case trashed:
				c.callers[author].Do("DELETE", path).Want(http.StatusNoContent)
			case held:
				c.callers[author].At(c.reviewer.URL).Do("PATCH", path, "alt", captionOf(author+"/"+held)+"!").Want(http.StatusOK)
			default:
				c.callers[author].Do("PATCH", path, "visibility", visibility).Want(http.StatusOK)
			}
		}
		for _, done := range []*testenv.Response{
			c.callers[author].Do("DELETE", "/users/"+author+"/followers/removed"),
			c.callers[author].Do("PUT", "/blocks/blocked"),
			c.callers[author].Do("PUT", "/mutes/muted"),
			c.callers["blocker"].Do("PUT", "/blocks/"+author),
			c.callers["muter"].Do("PUT", "/mutes/"+author),
		} {
			done.Want(http.StatusNoContent)
		}
	}
	c.callers[admin].Do("PUT", "/users/"+suspendedAuthor+"/suspension").Want(http.StatusNoContent)
}

// ask sends a request about a post, or its author, to the reader, with the viewer's token and its cookie.
func (c *cast) ask(viewer role, post, request string, headers ...string) *testenv.Response {
	author, _, _ := strings.Cut(post, "/")
	caller := c.callers[viewer.login].At(c.reader.URL)
	if strings.Contains(request, " /api/") {
		caller, request = c.apps.callers[viewer.login].At(c.reader.URL), c.apps.fill(request, author, post)
	}
	if token, signedIn := strings.CutPrefix(caller.Header.Get("Authorization"), "Bearer "); signedIn {
		caller = caller.With("Cookie", route.SessionCookie+"="+token)
	}
	for pair := range slices.Chunk(headers, 2) {
		caller = caller.With(pair[0], pair[1])
	}
	request = strings.NewReplacer("{login}", author, "{id}", c.posts[post].ID, "{n}", "0", "{name}", c.posts[post].ID+"-0.png",
		"{tag}", tag, "{comment}", c.comments[post], "{version}", c.avatars[author], "{album}", c.albums[author], "{author}", author).Replace(request)
	method, address, _ := strings.Cut(otherVariable.ReplaceAllString(request, "0"), " ")
	return caller.Do(method, address)
}

var otherVariable = regexp.MustCompile(`\{.*?\}`)
