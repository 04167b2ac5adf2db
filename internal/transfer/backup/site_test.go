package backup

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// testSite is the real services on a real store.
type testSite struct {
	*app.Site
	t testing.TB
}

func newSite(t testing.TB) *testSite { return siteOn(t, testenv.OpenSQLite(t, t.TempDir()), "db") }

func siteOn(t testing.TB, database store.Store, mediaURL string) *testSite {
	location, err := media.ParseLocation(mediaURL)
	testenv.Check(t, err)
	stores := media.New(media.Config{Database: database, Primary: location})
	return &testSite{t: t, Site: app.New(app.Backends{Store: database, Media: stores, Notices: &changes.Memory{}, Limiter: ratelimit.NewMemory(), Keys: idempotency.NewMemory()}, app.Options{})}
}

func (s *testSite) parts() Site {
	return Site{Store: s.Store, Posts: s.Posts, Notices: s.Notices, Repair: s.Upkeep.Repair}
}

// addUsers gives each a hash of their own, which stands in for a password.
func (s *testSite) addUsers(logins ...blog.Login) {
	s.t.Helper()
	for _, login := range logins {
		user := testenv.StoredUser(login)
		user.PasswordHash = fmt.Sprint("hash ", user.Revision)
		_, err := s.Store.CreateUser(s.t.Context(), user)
		testenv.Check(s.t, err)
	}
}

func (s *testSite) addPost(author blog.Login, caption string) *blog.Post {
	s.t.Helper()
	post, files := testenv.StoredPost(author, blog.NewPostID(time.Now()), caption, []byte("bytes of "+caption))
	testenv.Check(s.t, s.Posts.Insert(s.t.Context(), post, files))
	return post
}

func (s *testSite) subscribe(reader, author blog.Login) {
	s.t.Helper()
	testenv.Check(s.t, s.Store.AddEdge(s.t.Context(), testenv.Subscription(reader, author)))
}

// populate gives the site one of everything.
func (s *testSite) populate() *testSite {
	s.t.Helper()
	ctx := s.t.Context()
	s.addUsers("ada", "мария", "suspended", "gone")
	s.subscribe("ada", "мария")
	s.subscribe("мария", "ada")
	s.subscribe("ada", "suspended")
	s.subscribe("ada", "gone")
	s.addPost("ada", "first")
	s.addPost("мария", "\"quotes\", <tags>\nsha256 and\u2028lines")
	s.addPost("suspended", "hidden")
	s.addPost("gone", "gone")
	testenv.Check(s.t, s.Posts.Delete(ctx, testenv.StoredUser("ada"), "ada", s.addPost("ada", "regretted").ID))
	testenv.Check(s.t, s.Accounts.SetRole(ctx, blog.Operator, "ada", blog.Admin))
	testenv.Check(s.t, s.Accounts.SetSuspended(ctx, blog.Operator, "suspended", true))
	testenv.Check(s.t, s.Accounts.Delete(ctx, blog.Operator, "gone"))
	return s
}

func (s *testSite) save() string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "site.backup")
	_, err := Save(s.t.Context(), s.parts(), path)
	testenv.Check(s.t, err)
	return path
}

func open(t testing.TB, path string) *Archive {
	t.Helper()
	archive, err := Open(t.Context(), path)
	testenv.Check(t, err)
	t.Cleanup(func() { archive.Close() })
	return archive
}

func (s *testSite) restore(path string, merge bool) Result {
	s.t.Helper()
	result, err := open(s.t, path).Restore(s.t.Context(), s.parts(), merge)
	testenv.Check(s.t, err)
	return result
}

// contents describes all that a backup must keep, read straight from the store, a sorted line for each thing.
func (s *testSite) contents() (lines []string) {
	s.t.Helper()
	ctx := s.t.Context()
	for user, err := range blog.WalkUsers(ctx, "", s.Store.Users) {
		testenv.Check(s.t, err)
		if user.Standing == blog.Reserved {
			continue
		}
		lines = append(lines, fmt.Sprintf("%s is %s %q %q admin=%v %q", user.Login, user.Standing, user.DisplayName, user.Bio, user.IsAdmin(), user.PasswordHash))
		for verb, list := range map[string]blog.List{"reads": blog.Subscription.From(user.Login), "is read by": blog.Subscription.To(user.Login)} {
			for other, err := range blog.WalkList(ctx, list, s.Store.Logins) {
				testenv.Check(s.t, err)
				lines = append(lines, fmt.Sprintf("%s %s %s", user.Login, verb, other))
			}
		}
		for post, err := range blog.WalkPosts(ctx, user.Login, s.Store.Posts) {
			testenv.Check(s.t, err)
			var files [][]byte
			for _, file := range post.FileIDs() {
				data, err := s.Posts.File(ctx, &post, file)
				testenv.Check(s.t, err)
				files = append(files, data)
			}
			for i := range post.Images {
				post.Images[i].Media, post.Images[i].OriginalMedia, post.Images[i].Name = "", "", blog.ID{}
			}
			lines = append(lines, fmt.Sprintf("%s posted %s %q %v deleted=%v %x", user.Login, post.ID, post.Caption, post.Images, post.Deleted, sha256.Sum256(fmt.Append(nil, files))))
		}
	}
	slices.Sort(lines)
	return lines
}

func wantEqual[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
