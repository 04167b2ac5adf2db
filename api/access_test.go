package api_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/api"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// The callers of the access table. Paths name the owner and the owner's post.
const (
	stranger = iota
	other
	owner
	admin
	suspended
)

// Statuses that depend on the site's settings.
const (
	// refused is 401, but 403 for a suspended user whom a gateway vouches for.
	refused = -1 - iota
	// public is 200, but refused on a members-only site.
	public
	// absent is 404, but refused on a members-only site.
	absent
	// shared is 204, but 403 on a members-only site.
	shared
)

type access struct {
	form []string
	want [5]int
	// gateway replaces want in gateway mode, if set.
	gateway [5]int
}

var (
	readable = access{want: [5]int{public, 200, 200, 200, public}}
	personal = access{want: [5]int{refused, 200, 200, 200, refused}}
	forAdmin = access{want: [5]int{refused, 403, 403, 200, refused}}
	// towardsAnother is something that anyone may do to another user.
	towardsAnother = access{want: [5]int{refused, 204, 400, 204, refused}}
	undoing        = access{want: [5]int{refused, 204, 204, 204, refused}}
	adminsAct      = access{want: [5]int{refused, 403, 403, 204, refused}}
	open           = access{want: [5]int{200, 200, 200, 200, 200}}
)

var withPicture = []string{"image_binary_format", base64.StdEncoding.EncodeToString(testenv.Picture(1))}

var accessTable = map[string]access{
	"GET /feed":                              personal,
	"GET /events":                            personal,
	"GET /export":                            personal,
	"GET /import":                            personal,
	"GET /users":                             readable,
	"GET /users/{login}":                     readable,
	"GET /users/{login}/posts":               readable,
	"GET /users/{login}/subscriptions":       readable,
	"GET /users/{login}/followers":           readable,
	"GET /posts/{login}/{id}":                readable,
	"GET /images/{login}/{id}/{n}":           readable,
	"GET /images/{login}/{id}/{n}/thumbnail": readable,
	"GET /images/{login}/{id}/{n}/{name}":    readable,
	"GET /images/{login}/{id}/{n}/original":  {want: [5]int{absent, 404, 200, 404, absent}},
	"GET /images/{login}/{id}/{n}/video":     {want: [5]int{absent, 404, 404, 404, absent}},
	"GET /images/{login}/{id}/{n}/motion":    {want: [5]int{absent, 404, 404, 404, absent}},
	"GET /images/{login}/{id}/{n}/medium":    {want: [5]int{absent, 404, 404, 404, absent}},
	"GET /images/{login}/{id}/{n}/large":     {want: [5]int{absent, 404, 404, 404, absent}},
	"GET /healthz":                           open,
	"GET /readyz":                            open,
	"GET /openapi.yaml":                      open,

	"POST /post":                        {form: withPicture, want: personal.want},
	"POST /uploads":                     {form: withPicture, want: [5]int{refused, 201, 201, 201, refused}},
	"GET /uploads/{id}":                 {want: [5]int{refused, 404, 404, 404, refused}},
	"DELETE /uploads/{id}":              undoing,
	"GET /uploads/files/{login}/{name}": {want: [5]int{404, 404, 404, 404, 404}},
	"GET /trash":                        personal,
	"DELETE /trash":                     undoing,
	"POST /trash/{id}/restore":          {want: [5]int{refused, 404, 204, 404, refused}},
	"DELETE /trash/{id}":                {want: [5]int{refused, 404, 404, 404, refused}},
	"POST /import":                      {want: [5]int{refused, 415, 415, 415, refused}},
	"GET /imports":                      personal,
	"DELETE /import":                    undoing,
	"POST /import/publish":              {want: [5]int{refused, 404, 404, 404, refused}},
	"GET /imports/{import}/posts":       {want: [5]int{refused, 404, 404, 404, refused}},
	"POST /subscribe":                   {form: []string{"username", "{login}"}, want: personal.want},
	"POST /unsubscribe":                 {form: []string{"username", "{login}"}, want: personal.want},

	"PATCH /posts/{login}/{id}":  {form: []string{"caption", "new"}, want: [5]int{refused, 403, 200, 403, refused}},
	"PATCH /users/{login}":       {form: []string{"bio", "new"}, want: [5]int{refused, 403, 200, 403, refused}},
	"DELETE /posts/{login}/{id}": {want: [5]int{refused, 403, 204, 204, refused}},
	"DELETE /users/{login}":      {want: [5]int{refused, 403, 204, 204, refused}},
	"GET /stats":                 forAdmin,
	"DELETE /stats":              adminsAct,
	"POST /logout":               {want: [5]int{refused, 204, 204, 204, refused}},
	"POST /password": {
		form:    []string{"password", testenv.Password, "new_password", testenv.Password},
		want:    [5]int{refused, 204, 204, 204, refused},
		gateway: [5]int{refused, 403, 403, 403, refused},
	},
	"POST /users": {
		form:    []string{"login", "new-{id}-{caller}", "password", testenv.Password},
		want:    [5]int{201, 201, 201, 201, 201},
		gateway: [5]int{201, 403, 403, 403, 403},
	},
	"POST /login": {
		form: []string{"login", "{caller}", "password", testenv.Password},
		want: [5]int{200, 200, 200, 200, 403},
	},

	"GET /requests":                              personal,
	"GET /blocks":                                personal,
	"GET /mutes":                                 personal,
	"POST /requests/{login}":                     {want: [5]int{refused, 404, 404, 404, refused}},
	"DELETE /requests/{login}":                   undoing,
	"PUT /blocks/{login}":                        towardsAnother,
	"DELETE /blocks/{login}":                     undoing,
	"PUT /mutes/{login}":                         towardsAnother,
	"DELETE /mutes/{login}":                      undoing,
	"DELETE /users/{login}/followers/{follower}": {want: [5]int{refused, 403, 204, 403, refused}},

	"GET /everyone":                                 readable,
	"GET /tags/{tag}":                               readable,
	"GET /search":                                   {form: []string{"q", "o"}, want: readable.want},
	"GET /notifications":                            personal,
	"POST /notifications/read":                      undoing,
	"GET /posts/{login}/{id}/likes":                 readable,
	"GET /posts/{login}/{id}/reposts":               readable,
	"PUT /posts/{login}/{id}/repost":                {want: [5]int{refused, shared, shared, shared, refused}},
	"DELETE /posts/{login}/{id}/repost":             undoing,
	"PUT /posts/{login}/{id}/like":                  undoing,
	"DELETE /posts/{login}/{id}/like":               undoing,
	"GET /posts/{login}/{id}/comments":              readable,
	"POST /posts/{login}/{id}/comments":             {form: []string{"text", "hi"}, want: [5]int{refused, 201, 201, 201, refused}},
	"DELETE /posts/{login}/{id}/comments/{comment}": {want: [5]int{refused, 403, 204, 204, refused}},
	"GET /users/{login}/avatar/{version}":           {want: [5]int{absent, 404, 404, 404, absent}},
	"PUT /users/{login}/avatar":                     {form: withPicture, want: [5]int{refused, 403, 204, 403, refused}},
	"DELETE /users/{login}/avatar":                  {want: [5]int{refused, 403, 204, 204, refused}},

	"GET /invites":                     forAdmin,
	"POST /invites":                    {want: [5]int{refused, 403, 403, 201, refused}},
	"DELETE /invites/{id}":             {want: [5]int{refused, 403, 403, 404, refused}},
	"POST /users/{login}/reset":        {want: [5]int{refused, 403, 403, 201, refused}, gateway: [5]int{refused, 403, 403, 403, refused}},
	"POST /reset":                      {want: [5]int{403, 403, 403, 403, 403}},
	"PUT /users/{login}/suspension":    adminsAct,
	"DELETE /users/{login}/suspension": adminsAct,
	"GET /users/{login}/usage":         {want: [5]int{refused, 403, 200, 200, refused}},
	"POST /reports":                    {form: []string{"username", "{login}", "post", "{id}"}, want: [5]int{refused, 201, 201, 201, refused}},
	"GET /reports":                     forAdmin,
	"GET /reports/{id}/images/{n}":     {want: [5]int{refused, 403, 403, 404, refused}},
	"DELETE /reports/{id}":             adminsAct,

	"GET /memories":                                      personal,
	"GET /archive":                                       forAdmin,
	"GET /bells":                                         personal,
	"PUT /bells/{login}":                                 {want: [5]int{refused, 403, 403, 403, refused}},
	"DELETE /bells/{login}":                              undoing,
	"POST /albums":                                       {form: []string{"title", "Summer"}, want: [5]int{refused, 201, 201, 201, refused}},
	"GET /users/{login}/albums":                          readable,
	"GET /albums/{login}/{album}":                        readable,
	"GET /albums/{login}/{album}/posts":                  readable,
	"PATCH /albums/{login}/{album}":                      {form: []string{"title", "new"}, want: [5]int{refused, 403, 200, 403, refused}},
	"DELETE /albums/{login}/{album}":                     {want: [5]int{refused, 403, 204, 204, refused}},
	"PUT /albums/{login}/{album}/posts/{author}/{id}":    {want: [5]int{refused, 403, 204, 403, refused}},
	"DELETE /albums/{login}/{album}/posts/{author}/{id}": {want: [5]int{refused, 403, 204, 403, refused}},

	"GET /review":                 forAdmin,
	"POST /review/{login}/{id}":   adminsAct,
	"DELETE /review/{login}/{id}": {want: [5]int{refused, 403, 403, 404, refused}},
	"GET /applicants":             forAdmin,
	"POST /applicants/{login}":    adminsAct,
	"DELETE /applicants/{login}":  adminsAct,
	"PUT /users/{login}/role":     {form: []string{"role", "moderator"}, want: adminsAct.want},
	"GET /bindings":               {want: [5]int{refused, 403, 403, 400, refused}},
	"GET /audit":                  forAdmin,
	"GET /about":                  open,
	"PUT /about":                  adminsAct,
	"GET /robots.txt":             open,
}

func apiRoutes(site *apptest.Site) (routes []string) {
	for _, route := range api.Routes(site.Fronts(nil).Config) {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return slices.Sorted(slices.Values(routes))
}

func TestAccessTableHasEveryRoute(t *testing.T) {
	if diff := cmp.Diff(apiRoutes(apptest.Embedded(t, app.Options{})), slices.Sorted(maps.Keys(accessTable))); diff != "" {
		t.Errorf("(-routes +table):\n%s", diff)
	}
}

func TestSpecHasExactlyTheRoutes(t *testing.T) {
	spec, err := loadSpec()
	testenv.Check(t, err)
	testenv.Check(t, spec.Validate(t.Context()))
	var described []string
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			described = append(described, method+" "+path)
		}
	}
	// The web front serves the Atom feed.
	routes := append(apiRoutes(apptest.Federated(t, app.Options{}).Site), "GET /users/{login}/feed.atom")
	if diff := cmp.Diff(slices.Sorted(slices.Values(routes)), slices.Sorted(slices.Values(described))); diff != "" {
		t.Errorf("(-routes +spec):\n%s", diff)
	}
}

func TestWhoMayUseEachRoute(t *testing.T) {
	for _, options := range []app.Options{{}, {MembersOnly: true}, {Gateway: true}, {Gateway: true, MembersOnly: true}} {
		t.Run(fmt.Sprintf("gateway=%v,members=%v", options.Gateway, options.MembersOnly), func(t *testing.T) {
			t.Parallel()
			cast := newCast(t, serve(t, options))
			for route, row := range accessTable {
				cast.replaceOwner() // No row depends on what another did.
				if options.Gateway && row.gateway != [5]int{} {
					row.want = row.gateway
				}
				for who, want := range row.want {
					if got := cast.try(route, row.form, who); got != resolve(want, who, options) {
						t.Errorf("%s as %s: got %d, want %d", route, roles[who], got, resolve(want, who, options))
					}
				}
			}
		})
	}
}

func resolve(want, who int, options app.Options) int {
	switch {
	case want == public && !options.MembersOnly:
		return http.StatusOK
	case want == absent && !options.MembersOnly:
		return http.StatusNotFound
	case want == shared && options.MembersOnly:
		return http.StatusForbidden
	case want == shared:
		return http.StatusNoContent
	case want >= 0:
		return want
	case who == suspended && options.Gateway:
		return http.StatusForbidden
	}
	return http.StatusUnauthorized
}

var roles = [5]string{"stranger", "other", "owner", "admin", "suspended"}

// cast is one caller of each role, and the owner's post and comment.
type cast struct {
	t              *testing.T
	running        *apptest.Site
	callers        [5]*testenv.Client
	post           testenv.Post
	comment, album string
	owners         int
}

func newCast(t *testing.T, running *apptest.Site) *cast {
	c := &cast{t: t, running: running}
	c.callers = [5]*testenv.Client{running.Client, running.SignUp("other"), nil, running.SignUp("boss"), running.SignUp("suspended")}
	testenv.Check(t, running.Accounts.SetRole(t.Context(), blog.Operator, "boss", blog.Admin))
	testenv.Check(t, running.Accounts.SetSuspended(t.Context(), blog.Operator, "suspended", true))
	return c
}

func (c *cast) replaceOwner() {
	c.owners++
	c.callers[owner] = c.running.Member(fmt.Sprint("owner", c.owners))
	c.post = c.callers[owner].Publish("mine")
	c.comment = c.callers[owner].Comment(c.post, "mine too")
	c.album = path.Base(c.callers[owner].Album("Mine"))
}

// try returns the status that a caller gets, and then mends what the request used up.
func (c *cast) try(route string, form []string, who int) int {
	caller := c.callers[who]
	name := caller.Login
	if who == stranger {
		name = "other"
		if route == "POST /users" {
			name = "stranger"
		}
	}
	fill := strings.NewReplacer("{login}", c.post.Login, "{id}", c.post.ID, "{import}", c.post.ID, "{n}", "0", "{name}", c.post.ID+"-0.png", "{follower}", "other", "{comment}", c.comment, "{tag}", "sea", "{caller}", name,
		"{album}", c.album, "{author}", c.post.Login).Replace
	method, path, _ := strings.Cut(fill(route), " ")
	if strings.HasPrefix(path, "/events") {
		method = http.MethodHead
	}
	var pairs []string
	for _, text := range form {
		pairs = append(pairs, fill(text))
	}
	answer := caller.Do(method, path, pairs...)
	if cache := answer.Header.Get("Cache-Control"); c.running.Options.MembersOnly && !strings.Contains(cache, "private") && cache != "no-store" {
		c.t.Errorf("%s on a members-only site has Cache-Control %q", route, cache)
	}
	switch {
	case answer.Status != http.StatusNoContent:
	case path == "/logout":
		c.callers[who] = c.running.SignIn(caller.Login)
	case method == http.MethodDelete, method == http.MethodPut:
		c.replaceOwner()
	}
	return answer.Status
}

func TestUnknownLoginThenNoTokenThenSomeoneElse(t *testing.T) {
	running := serve(t, app.Options{})
	ada, bob := running.SignUp("ada"), running.SignUp("bob")
	forged := running.With("Authorization", "Bearer YWRh.AAAAAAAAAAAAAAAAAAAAAAAAAA").With("X-Forwarded-User", "ada")
	for _, route := range []string{"GET /feed?", "POST /post?", "GET /export?"} {
		method, path, _ := strings.Cut(route, " ")
		for _, caller := range []*testenv.Client{running.Client, forged, ada} {
			contains(t, caller.Do(method, path+"login=nobody").WantProblem(434, "unknown_login"), "nobody")
			caller.Do(method, path+"login=no+body").WantProblem(434, "unknown_login")
		}
		running.Do(method, path+"login=ada").WantProblem(401, "unauthenticated")
		forged.Do(method, path+"login=ada").WantProblem(401, "unauthenticated")
		bob.Do(method, path+"login=ada").WantProblem(403, "forbidden")
	}
	ada.Get("/feed?login=+ADA").Want(http.StatusOK)
	running.With("Authorization", strings.Replace(ada.Header.Get("Authorization"), "Bearer", "bearer ", 1)).Get("/feed").Want(http.StatusOK)

	for _, path := range []string{"/subscribe", "/unsubscribe"} {
		for _, caller := range []*testenv.Client{running.Client, ada} {
			for _, form := range [][]string{{"login", "nobody", "username", "bob"}, {"login", "ada", "username", "nobody"}} {
				answer := caller.Do("POST", path, form...).Want(434)
				equal(t, "body", string(answer.Body), "there is no user \"nobody\"\n")
				contains(t, answer.Header.Get("Content-Type"), "text/plain")
			}
		}
		running.Do("POST", path, "login", "ada", "username", "bob").WantProblem(401, "unauthenticated")
		bob.Do("POST", path, "login", "ada", "username", "bob").WantProblem(403, "forbidden")
		contains(t, ada.Do("POST", path).WantProblem(400, "invalid_parameter"), "username")
	}
}

func TestGatewayCallerIsTheHeaderElseTheParameterNeverThePath(t *testing.T) {
	running := serve(t, app.Options{Gateway: true})
	for range 2 {
		equal(t, "body", string(running.Do("POST", "/login", "login", "Зоя").Want(http.StatusOK).Body), `{"login":"зоя"}`+"\n")
	}
	bob := running.SignUp("bob")
	running.Get("/feed?login=bob").Want(http.StatusOK)
	bob.Get("/feed?login=BOB").Want(http.StatusOK)
	running.With("X-Forwarded-User", "%D0%97%D0%BE%D1%8F").Get("/feed").Want(http.StatusOK)
	bob.Get("/feed?login=зоя").WantProblem(403, "forbidden")
	running.Get("/feed?login=nobody").WantProblem(434, "unknown_login")
	running.With("X-Forwarded-User", "nobody").Get("/feed").WantProblem(434, "unknown_login")
	running.Do("DELETE", "/users/bob").WantProblem(401, "unauthenticated")
	running.Do("DELETE", "/users/bob?login=зоя").WantProblem(403, "forbidden")
	running.Do("DELETE", "/users/bob?login=bob").Want(http.StatusNoContent)
	running.Do("POST", "/login", "login", "bob").WantProblem(409, "login_taken")
	equal(t, "first sign-ins", countStatus(concurrently(8, func(int) *testenv.Response { return running.Do("POST", "/login", "login", "cy") }), 200), 8)
}

func TestMembersOnlySiteTellsStrangersNoNames(t *testing.T) {
	for _, gateway := range []bool{false, true} {
		running := serve(t, app.Options{MembersOnly: true, Gateway: gateway})
		ada := running.SignUp("ada")
		post := ada.Publish("ours")
		for _, path := range []string{"/feed?login=nobody", "/users/nobody", "/users/ada", "/users?login=nobody", post.Images[0].URL} {
			running.Get(path).WantProblem(401, "unauthenticated")
		}
		running.Do("POST", "/subscribe", "username", "nobody").WantProblem(401, "unauthenticated")
		if gateway {
			continue
		}
		unknown := running.Do("POST", "/login", "login", "nobody", "password", "a wrong one").Want(401)
		equal(t, "an unknown login", string(unknown.Body), string(running.Do("POST", "/login", "login", "ada", "password", "a wrong one").Body))

		browser := running.With("Cookie", "img2web_session="+strings.TrimPrefix(ada.Header.Get("Authorization"), "Bearer "))
		browser.Get(post.Images[0].URL).Want(http.StatusOK)
		browser.Do("HEAD", "/events").Want(http.StatusOK)
		browser.Do("DELETE", post.Path()).WantProblem(401, "unauthenticated")
	}
}

func TestOnlyNamedOriginsMayCallFromABrowser(t *testing.T) {
	running := serve(t, app.Options{Gateway: true, CORSOrigins: []string{"https://app.example"}})
	ada := running.SignUp("ada").With("Sec-Fetch-Site", "cross-site")
	ada.With("Origin", "https://evil.example").Do("POST", "/subscribe", "username", "ada").WantProblem(403, "forbidden")
	friend := ada.With("Origin", "https://app.example")
	equal(t, "allowed origin", friend.Do("POST", "/subscribe", "username", "ada").Want(200).Header.Get("Access-Control-Allow-Origin"), "https://app.example")
	preflight := friend.With("Access-Control-Request-Method", "DELETE").With("Access-Control-Request-Headers", "authorization").Do("OPTIONS", "/users/ada")
	equal(t, "allowed method", preflight.Want(http.StatusNoContent).Header.Get("Access-Control-Allow-Methods"), "DELETE")
}
