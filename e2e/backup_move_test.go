package e2e_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store/sqlite"
	"github.com/img2web/img2web/internal/testenv"
)

var seededAuthors = []blog.Login{"ada", "мария", "o.neil"}

// seedSite fills an embedded store, in which each author reads the next one, and returns its flags.
func seedSite(t testing.TB, posts int, picture func(seed int) []byte) []string {
	t.Helper()
	dir := t.TempDir()
	store, err := sqlite.Open(t.Context(), dir)
	testenv.Check(t, err)
	defer store.Close()
	seeded := app.New(apptest.Alone(store), app.Options{})
	for i, author := range seededAuthors {
		_, err := seeded.Accounts.Add(t.Context(), author, testenv.Password)
		testenv.Check(t, err)
		testenv.Check(t, store.AddEdge(t.Context(), testenv.Subscription(author, seededAuthors[(i+1)%len(seededAuthors)])))
	}
	var inserts errgroup.Group
	inserts.SetLimit(4)
	for i := range posts {
		inserts.Go(func() error {
			// Two posts share each moment, so that the order of ties must survive too.
			id := blog.NewPostID(time.Date(2020, 1, 1, i/2, 0, 0, 123_456_700, time.UTC))
			post, files := testenv.StoredPost(seededAuthors[i%len(seededAuthors)], id, fmt.Sprintf("№%d \"<&>\"\n🌅", i), picture(i))
			return seeded.Posts.Insert(t.Context(), post, files)
		})
	}
	testenv.Check(t, inserts.Wait())
	return []string{"--data", dir}
}

// moveSite backs one site up and restores it to another.
func moveSite(t testing.TB, from, to []string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "site.backup")
	testenv.Run(t, append([]string{"backup", file}, from...)...)
	testenv.Run(t, append([]string{"restore", file}, to...)...)
}

// readAllFeeds signs each author in and reads their whole feed, with all its bytes.
func readAllFeeds(t *testing.T, flags []string) (items []string) {
	t.Helper()
	server := testenv.Serve(t, append([]string{"--rate-limit", "off"}, flags...)...)
	defer server.Kill()
	for _, author := range seededAuthors {
		reader := server.SignIn(string(author))
		for next := "/feed?limit=100"; next != ""; {
			page := reader.Get(next)
			for _, post := range page.Posts() {
				thumbnail := reader.Get(post.Images[0].ThumbnailURL).Want(http.StatusOK).Body
				items = append(items, fmt.Sprintf("%s sees %s %s %s %q %v %x %x",
					author, post.Login, post.ID, post.PostedAt, post.Caption, post.Images, sha256.Sum256(post.Inline), sha256.Sum256(thumbnail)))
			}
			next = page.Link("next")
		}
	}
	return items
}

func TestBackupMovesAThousandPostsToCassandraAndBack(t *testing.T) {
	cluster := testenv.CassandraFlags(testenv.Keyspace(t))
	laptop := seedSite(t, 1000, testenv.Picture)
	want := readAllFeeds(t, laptop)
	if len(want) != 1000 {
		t.Fatalf("the feeds hold %d posts, want 1000", len(want))
	}
	again := []string{"--data", t.TempDir()}
	for _, move := range [][2][]string{{laptop, cluster}, {cluster, again}} {
		moveSite(t, move[0], move[1])
		if diff := cmp.Diff(want, readAllFeeds(t, move[1])); diff != "" {
			t.Fatalf("feeds at %s (-want +got):\n%.2000s", move[1], diff)
		}
	}
}

func TestBackupMovesImagesToAFolderAndLeavesTokensOut(t *testing.T) {
	from, folder := seedSite(t, 6, testenv.Picture), t.TempDir()
	old := testenv.Serve(t, from...)
	ada := old.SignIn("ada")
	to := []string{"--data", t.TempDir(), "--media", "file://" + folder}
	// The server is already running, and has cached that there is no such user.
	running := testenv.Serve(t, to...)
	running.Get("/users/ada").Want(http.StatusNotFound)
	moveSite(t, from, to)
	running.Get("/users/ada").Want(http.StatusOK)
	ada.At(running.URL).Get("/feed").Want(http.StatusUnauthorized)
	if files := mediaFiles(t, folder); len(files) != 12 {
		t.Errorf("the folder holds %q, want 12 files", files)
	}
	old.Kill()
	running.Kill()
	if diff := cmp.Diff(readAllFeeds(t, from), readAllFeeds(t, to)); diff != "" {
		t.Errorf("feeds (-want +got):\n%s", diff)
	}
}

func TestBackupThatIsDamagedIsRefusedWithNothingWritten(t *testing.T) {
	file := filepath.Join(t.TempDir(), "site.backup")
	testenv.Run(t, append([]string{"backup", file}, seedSite(t, 20, testenv.Picture)...)...)
	whole := testenv.ReadFile(t, file)
	altered := slices.Clone(whole)
	altered[bytes.Index(whole, []byte("IDAT"))] ^= 1
	for want, damaged := range map[string][]byte{"ends too soon": whole[:len(whole)-1], "checksum does not match": altered} {
		testenv.Check(t, os.WriteFile(file, damaged, 0o600))
		restore := testenv.Command(t, "restore", file, "--data", "data", "--media", "file://./media")
		if output, err := restore.CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%v: %s\nwant %q", err, output, want)
		}
		if written, err := os.ReadDir(restore.Dir); len(written) > 0 || err != nil {
			t.Errorf("the refused restore wrote %v (error %v)", written, err)
		}
	}
}

func TestBackupIsMergedOnlyWhenAsked(t *testing.T) {
	file := filepath.Join(t.TempDir(), "site.backup")
	testenv.Run(t, append([]string{"backup", file}, seedSite(t, 3, testenv.Picture)...)...)
	other := seedSite(t, 0, nil)
	for _, step := range []struct {
		flag, want string
		fails      bool
	}{
		{"--dry-run", "is whole: users 3, subscriptions 3, posts 3", false},
		{"--merge=false", "holds another site's data; name an empty store, or add --merge", true},
		{"--merge", "\"мария\"\nimg2web: left out for those logins: users 0, subscriptions 0, posts 3", true},
	} {
		output, err := testenv.Command(t, append([]string{"restore", file, step.flag}, other...)...).CombinedOutput()
		if (err != nil) != step.fails || !strings.Contains(string(output), step.want) {
			t.Errorf("restore %s: %v: %s\nwant %q", step.flag, err, output, step.want)
		}
	}
}
