//go:build bench

package bench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// cost is what one request took. Its queries and rows leave out background work.
type cost struct {
	status               int
	queries, rows, bytes int64
	took                 time.Duration
}

// tour sends a request to every route of an instance in this process.
type tour struct {
	t                    testing.TB
	site                 *apptest.Site
	queries, rows, bytes atomic.Int64
	members              int
}

func newTour(t testing.TB, config cassandra.Config) *tour {
	c := &tour{t: t}
	addTo := func(total *atomic.Int64, ctx context.Context, amount int) {
		if !work.IsBackground(ctx) {
			total.Add(int64(amount))
		}
	}
	config.OnQuery = func(ctx context.Context) { addTo(&c.queries, ctx, 1) }
	config = config.Observed(func(ctx context.Context, rows int) { addTo(&c.rows, ctx, rows) }, func(bytes int) { c.bytes.Add(int64(bytes)) })
	options := app.Options{CacheBytes: apptest.CacheBytes, ImageCacheBytes: apptest.CacheBytes, TrashTime: time.Hour}
	c.site = apptest.Serve(t, apptest.Alone(testenv.OpenCassandra(t, config)), options)
	return c
}

// The parameters without which a route would do little. A list that can return everything is given a limit.
var parameters = map[string]string{
	"GET /users": "limit=100", "GET /users/{login}/followers": "limit=100", "GET /feed": "images=links&expand=author,reactions",
	"GET /search": "q=user1", "GET /app/search": "q=ta", "GET /api/v2/search": "q=tag1", "GET /api/v1/accounts/search": "q=user",
	"GET /api/v1/accounts/lookup": "acct={login}", "GET /api/v1/accounts/relationships": "id[]={account}",
	"POST /subscribe": "username=star", "POST /unsubscribe": "username=star",
	"POST /users": "login=new{me}&password={password}", "POST /app/sign-up": "login=new{me}&password={password}",
	"POST /login": "login={me}&password={password}", "POST /app/sign-in": "login={me}&password={password}",
	"POST /password": "password={password}&new_password=another+password", "POST /app/settings/password": "password={password}&new_password=another+password",
	"DELETE /users/{login}": "password={password}", "POST /app/settings/delete": "password={password}&login={me}",
	"PATCH /users/{login}": "display_name=A+Name", "POST /app/settings": "display_name=A+Name", "PATCH /api/v1/accounts/update_credentials": "display_name=A+Name",
	"POST /app/settings/privacy": "private=true", "PATCH /posts/{login}/{id}": "caption=%23sea", "POST /app/posts/{login}/{id}/edit": "caption=%23sea",
	"POST /posts/{login}/{id}/comments": "text=hello", "POST /app/posts/{login}/{id}/comments": "text=hello",
	"POST /api/v1/statuses": "status=hello&in_reply_to_id={status}", "PUT /api/v1/statuses/{status}": "status=%23sea",
	"POST /reports": "username={other}", "POST /api/v1/reports": "account_id={account}",
	"PUT /users/{login}/role": "role=moderator", "PUT /about": "about=Pictures", "GET /audit": "limit=100", "GET /bindings": "id=1",
	"POST /albums": "title=Summer", "POST /app/albums": "title=Summer",
	"POST /api/v1/apps": "client_name=Phone&redirect_uris=phone://",
}

// pictureFields has the routes that take a picture.
var pictureFields = map[string]string{
	"POST /post": "image_binary_format", "POST /uploads": "image_binary_format", "POST /app/new": "image_binary_format", "POST /app/uploads": "image_binary_format",
	"PUT /users/{login}/avatar": "image_binary_format", "POST /app/settings/avatar": "image_binary_format", "POST /api/v1/media": "file", "POST /api/v2/media": "file",
}

var (
	ownRoute      = regexp.MustCompile(`/posts/|/avatar|/followers/|^(PATCH|DELETE) /users/\{login\}$`)
	otherVariable = regexp.MustCompile(`\{.*?\}`)
)

// run returns the cost of each route, with " cold" or " warm" after its name. A read is about the star, and a write about a new member.
func (c *tour) run() map[string]cost {
	costs := map[string]cost{}
	reader := c.newVisit()
	for followee := range 200 {
		testenv.Check(c.t, c.site.Store.AddEdge(c.t.Context(), testenv.Subscription(blog.Login(reader.Login), login(followee))))
	}
	reader.about(c.signIn(star))
	for _, served := range slices.Concat(c.site.Fronts(nil).Routes()) {
		name := served.Method + " " + served.Path
		for _, state := range []string{" cold", " warm"} {
			v := reader
			if served.Method != http.MethodGet {
				v = c.newVisit()
				v.prepareFor(name)
			}
			_ = c.site.Tallies.Settle() // It gives up on half a million followers if the machine is busy, which ends that recount too.
			c.site.Discovery.Flush()
			if state == " cold" {
				testenv.Check(c.t, c.site.Notices.Publish(c.t.Context(), blog.Change{Kind: blog.AnythingChanged}))
			}
			// An event stream does not end, and an archive is the whole site.
			if served.Path != "/events" && !strings.HasSuffix(served.Path, "/archive") {
				costs[name+state] = c.measure(func() *testenv.Response { return v.send(name) })
			}
		}
	}
	for _, path := range []string{"/", "/app/admin/members?q=user1", "/search?q=user+u"} {
		caller := reader.Client
		if path == "/" {
			caller = c.site.Client
		}
		testenv.Check(c.t, c.site.Notices.Publish(c.t.Context(), blog.Change{Kind: blog.AnythingChanged}))
		for _, state := range []string{" cold", " warm"} {
			costs["also GET "+path+state] = c.measure(func() *testenv.Response { return caller.Get(path) })
		}
	}
	return costs
}

func (c *tour) measure(send func() *testenv.Response) cost {
	c.queries.Store(0)
	c.rows.Store(0)
	c.bytes.Store(0)
	began := time.Now()
	status := send().Status
	return cost{status: status, took: time.Since(began), queries: c.queries.Load(), rows: c.rows.Load(), bytes: c.bytes.Load()}
}

func (c *tour) signIn(name blog.Login) *testenv.Client {
	token := signIn(c.t, c.site.Store, name).token
	caller := c.site.With("Authorization", "Bearer "+token).With("Cookie", route.SessionCookie+"="+token)
	caller.Login = string(name)
	return caller
}

func (c *tour) newMember() *testenv.Client {
	c.members++
	return c.signIn(blog.Login(c.site.Member(fmt.Sprint("member", c.members)).Login))
}

// visit is a new member, and the values for the variables of their requests.
type visit struct {
	*testenv.Client
	tour   *tour
	values map[string]string
}

func (c *tour) newVisit() visit {
	v := visit{Client: c.newMember(), tour: c}
	v.values = map[string]string{"{me}": v.Login, "{password}": url.QueryEscape(testenv.Password), "{tag}": "sea"}
	v.setAdmin(true)
	return v
}

func (v visit) setAdmin(isAdmin bool) {
	testenv.Check(v.tour.t, v.tour.site.Accounts.SetRole(v.tour.t.Context(), blog.Operator, blog.Login(v.Login), blog.RoleOf(isAdmin, false)))
}

// about makes the variables name an author, and a new post of theirs that has a comment and a like.
func (v visit) about(author *testenv.Client) {
	post := author.Publish("")
	v.Like(post)
	var account struct{ ID string }
	var statuses []struct{ ID string }
	v.Get("/api/v1/accounts/lookup?acct=" + author.Login).Want(http.StatusOK).Decode(&account)
	v.Get("/api/v1/accounts/" + account.ID + "/statuses?limit=1").Want(http.StatusOK).Decode(&statuses)
	maps.Copy(v.values, map[string]string{
		"{login}": author.Login, "{id}": post.ID, "{comment}": v.Comment(post, "hello"), "{account}": account.ID, "{status}": statuses[0].ID,
	})
}

func (v visit) prepareFor(name string) {
	other := v.tour.newMember()
	other.Subscribe(v.Login)
	v.values["{other}"], v.values["{follower}"] = other.Login, other.Login
	if ownRoute.MatchString(name) || strings.Contains(name, "/statuses") || strings.Contains(name, "/trash/") {
		other = v.Client
	}
	if v.about(other); strings.Contains(name, "/trash") {
		v.Do("DELETE", "/posts/"+v.Login+"/"+v.values["{id}"])
	}
	// The number of admins is not to grow with the tour.
	v.setAdmin(strings.Contains(name, "suspen") || strings.Contains(name, "reinstate") || strings.Contains(name, "reset") || strings.Contains(name, "invites"))
}

func (v visit) send(name string) *testenv.Response {
	fill := func(text string) string {
		return otherVariable.ReplaceAllStringFunc(text, func(variable string) string { return cmp.Or(v.values[variable], "0") })
	}
	method, path, _ := strings.Cut(fill(name), " ")
	switch {
	case method == http.MethodGet:
		return v.Get(path + "?" + fill(parameters[name]))
	case pictureFields[name] != "":
		return v.SendFile(method, path, pictureFields[name], testenv.Picture(0))
	}
	return v.Send(method, path, "application/x-www-form-urlencoded", []byte(fill(parameters[name])))
}
