package app_test

// A person's page shows who they are even where it withholds the rest, so that one can ask to subscribe.
var (
	profilePage = row{statuses: [3]int{200, 200, 200}, mark: captionOf, marked: ifVisible}
	peoplePage  = row{statuses: [3]int{200, 200, 200}, mark: friendOf, marked: unlessWithheld}
	// homePage is the feed, and for a stranger some public posts.
	homePage = row{statuses: [3]int{200, 200, 200}}
)

var webRows = map[string]row{
	"GET /":                                 homePage,
	"GET /@{login}":                         profilePage,
	"GET /@{login}/":                        profilePage,
	"GET /@{login}/{id}":                    onePost,
	"GET /users/{login}/feed.atom":          postList,
	"GET /app/people/{login}/followers":     peoplePage,
	"GET /app/people/{login}/subscriptions": peoplePage,
	"GET /app/posts/{login}/{id}/edit":      onPost,
	"POST /app/posts/{login}/{id}/edit":     onPost,
	"POST /app/posts/{login}/{id}/delete":   onPost,

	"GET /app/people":                      unrelated,
	"GET /app/newer":                       unrelated,
	"GET /app/new":                         unrelated,
	"GET /app/settings":                    unrelated,
	"GET /app/export":                      unrelated,
	"GET /app/admin":                       unrelated,
	"GET /app/sign-in":                     unrelated,
	"GET /app/sign-up":                     unrelated,
	"GET /app/assets/{version}/{name}":     unrelated,
	"GET /app/{unknown:.*}":                unrelated,
	"POST /app/new":                        unrelated,
	"POST /app/people/{login}/subscribe":   unrelated,
	"POST /app/people/{login}/unsubscribe": unrelated,
	"POST /app/people/{login}/suspend":     unrelated,
	"POST /app/people/{login}/reinstate":   unrelated,
	"POST /app/settings":                   unrelated,
	"POST /app/settings/password":          unrelated,
	"POST /app/settings/delete":            unrelated,
	"POST /app/sign-in":                    unrelated,
	"POST /app/sign-up":                    unrelated,
	"POST /app/sign-out":                   unrelated,
}
