package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/backup"
)

// format writes the sample site into a folder of fixtures, and checks one that any release wrote.
type format struct {
	name        string
	write, open func(t *testing.T, dir string)
}

// formats are written in order: the backup and the media folder come from the embedded store.
var formats = []format{
	{"embedded", writeEmbedded, openEmbedded},
	{"backup", writeBackup, openBackup},
	{"media", writeMedia, openMedia},
	{"export", writeExport, openExport},
	{"cassandra", writeCassandra, openCassandra},
}

func TestEarlierReleases(t *testing.T) {
	releases, err := os.ReadDir("testdata")
	testenv.Check(t, err)
	for _, release := range releases {
		for _, format := range formats {
			t.Run(release.Name()+"/"+format.name, func(t *testing.T) { format.open(t, filepath.Join("testdata", release.Name())) })
		}
	}
}

// versionOf returns N for a folder named vN, and otherwise this release's.
func versionOf(dir string) int {
	if number, isRelease := strings.CutPrefix(dir, filepath.Join("testdata", "v")); isRelease {
		version, _ := strconv.Atoi(number)
		return version
	}
	return store.Version
}

// copyOf keeps a fixture from being changed by opening it.
func copyOf(t *testing.T, dir, name string) string {
	copied := t.TempDir()
	testenv.Check(t, os.CopyFS(copied, os.DirFS(filepath.Join(dir, name))))
	return copied
}

func embeddedIn(t *testing.T, dir string) store.Store {
	return testenv.OpenSQLite(t, copyOf(t, dir, "embedded"))
}

func wantSignedIn(t *testing.T, database store.Store, tokenFile string) {
	user, err := siteOn(database).Accounts.Authenticate(t.Context(), strings.TrimSpace(string(testenv.ReadFile(t, tokenFile))))
	testenv.Check(t, err)
	wantEqual(t, "the token's user", user.Login, "ada")
}

func openEmbedded(t *testing.T, dir string) {
	database := embeddedIn(t, dir)
	testenv.Check(t, siteOn(database).Upkeep.Repair(t.Context()))
	wantSample(t, database, versionOf(dir))
	wantSignedIn(t, database, filepath.Join(dir, "embedded.token"))
}

func openCassandra(t *testing.T, dir string) {
	config := testenv.UnusedKeyspace(t)
	testenv.ChangeSchema(t, func() {
		cqlsh(t, config, "CREATE KEYSPACE "+config.Keyspace+" WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1};\n"+
			"USE "+config.Keyspace+";\n"+string(testenv.ReadFile(t, filepath.Join(dir, "cassandra.cql"))))
		_, err := cassandra.Migrate(t.Context(), config, 0)
		testenv.Check(t, err)
	})
	database := testenv.OpenCassandra(t, config)
	testenv.Check(t, siteOn(database).Upkeep.Repair(t.Context()))
	wantSample(t, database, versionOf(dir))
	wantSignedIn(t, database, filepath.Join(dir, "cassandra.token"))
}

func partsOf(s *app.Site) backup.Site {
	return backup.Site{Store: s.Store, Posts: s.Posts, Notices: s.Notices, Repair: s.Upkeep.Repair}
}

func openBackup(t *testing.T, dir string) {
	archive, err := backup.Open(t.Context(), filepath.Join(dir, "site.backup"))
	testenv.Check(t, err)
	defer archive.Close()
	database := testenv.OpenSQLite(t, t.TempDir())
	target := siteOn(database)
	result, err := archive.Restore(t.Context(), partsOf(target), false)
	target.Close()
	testenv.Check(t, err)
	wantEqual(t, "restored", result, backup.Result{Added: archive.Holds})
	if versionOf(dir) == 1 {
		wantEqual(t, "the backup holds", archive.Holds, backup.Tally{Users: 3, Subscriptions: 3, Posts: 3, Bytes: 138})
	}
	wantSample(t, database, versionOf(dir))
}

func storesAt(t *testing.T, database store.Store, folder string) *media.Stores {
	location, err := media.ParseLocation("file://" + folder)
	testenv.Check(t, err)
	return media.New(media.Config{Database: database, Primary: location})
}

func openMedia(t *testing.T, dir string) {
	database, folder := embeddedIn(t, dir), copyOf(t, dir, "media")
	for _, post := range []blog.Post{pair, tie} {
		post.Images = slices.Clone(post.Images)
		for i := range post.Images {
			post.Images[i].Media = "file://" + folder
		}
		wantFiles(t, siteOn(database), post)
	}
	// The stored posts say that their bytes are in the database, so a sweep that knows these names takes them all.
	swept, err := storesAt(t, database, folder).Sweep(t.Context(), media.Sweep{Before: time.Now().Add(time.Hour), DryRun: true})
	testenv.Check(t, err)
	wantEqual(t, "swept", swept[:1], []media.Swept{{Store: "file://" + folder, Objects: 6, Bytes: 107}})
}
