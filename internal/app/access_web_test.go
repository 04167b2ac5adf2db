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
	"POST /app/people/{login}/report":       onPost.with("?post={id}"),
	"GET /app/posts/{login}/{id}/edit":      onPost,
	"POST /app/posts/{login}/{id}/edit":     onPost,
	"POST /app/posts/{login}/{id}/delete":   onPost,

	"GET /app/requests":                       unrelated,
	"GET /app/blocks":                         unrelated,
	"GET /app/mutes":                          unrelated,
	"GET /app/reset":                          unrelated,
	"GET /app/people/{login}/report":          unrelated,
	"GET /app/admin/members":                  unrelated,
	"GET /app/admin/invites":                  unrelated,
	"GET /app/admin/reports":                  unrelated,
	"POST /app/reset":                         unrelated,
	"POST /app/settings/privacy":              unrelated,
	"POST /app/admin/invites/new":             unrelated,
	"POST /app/admin/invites/{invite}/revoke": unrelated,
	"POST /app/admin/reports/{report}/settle": unrelated,
	"POST /app/people/{login}/approve":        unrelated,
	"POST /app/people/{login}/decline":        unrelated,
	"POST /app/people/{login}/remove":         unrelated,
	"POST /app/people/{login}/block":          unrelated,
	"POST /app/people/{login}/unblock":        unrelated,
	"POST /app/people/{login}/mute":           unrelated,
	"POST /app/people/{login}/unmute":         unrelated,
	"POST /app/people/{login}/reset":          unrelated,
	"GET /app/people":                         unrelated,
	"GET /app/newer":                          unrelated,
	"GET /app/new":                            unrelated,
	"GET /app/settings":                       unrelated,
	"GET /app/export":                         unrelated,
	"GET /app/admin":                          unrelated,
	"GET /app/sign-in":                        unrelated,
	"GET /app/sign-up":                        unrelated,
	"GET /app/assets/{version}/{name}":        unrelated,
	"GET /app/manifest.json":                  unrelated,
	"POST /app/import":                        unrelated,
	"POST /app/new":                           unrelated,
	"POST /app/people/{login}/subscribe":      unrelated,
	"POST /app/people/{login}/unsubscribe":    unrelated,
	"POST /app/people/{login}/suspend":        unrelated,
	"POST /app/people/{login}/reinstate":      unrelated,
	"POST /app/settings":                      unrelated,
	"POST /app/settings/password":             unrelated,
	"POST /app/settings/delete":               unrelated,
	"POST /app/sign-in":                       unrelated,
	"POST /app/sign-up":                       unrelated,
	"POST /app/sign-out":                      unrelated,
}
