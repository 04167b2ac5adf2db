package compat

import (
	"cmp"
	"flag"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	schema "github.com/img2web/img2web/cassandra"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/store/sqlite"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/backup"
)

var keep = flag.String("keep", "", "a new folder in which to keep this release's fixtures")

// TestThisRelease keeps the code that writes fixtures working until it is next needed.
func TestThisRelease(t *testing.T) {
	dir := t.TempDir()
	for _, format := range formats {
		t.Run(format.name, func(t *testing.T) {
			format.write(t, dir)
			format.open(t, dir)
		})
	}
	if *keep != "" && !t.Failed() {
		testenv.Check(t, os.RemoveAll(filepath.Join(dir, "embedded", sqlite.ReserveName))) // It holds no data.
		testenv.Check(t, os.CopyFS(*keep, os.DirFS(dir)))
	}
}

func writeText(t *testing.T, dir, name, text string) {
	testenv.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text+"\n"), 0o600))
}

func writeEmbedded(t *testing.T, dir string) {
	database, err := sqlite.Open(t.Context(), filepath.Join(dir, "embedded"))
	testenv.Check(t, err)
	writeText(t, dir, "embedded.token", fill(t, app.New(apptest.Alone(database), app.Options{TrashTime: century})))
	testenv.Check(t, database.Close())
}

func writeBackup(t *testing.T, dir string) {
	_, err := backup.Save(t.Context(), partsOf(siteOn(embeddedIn(t, dir))), filepath.Join(dir, "site.backup"))
	testenv.Check(t, err)
}

func writeMedia(t *testing.T, dir string) {
	stores := storesAt(t, embeddedIn(t, dir), filepath.Join(dir, "media"))
	for _, post := range []blog.Post{pair, tie} {
		post.Images = slices.Clone(post.Images)
		testenv.Check(t, stores.Put(t.Context(), &post, filesOf(post)))
	}
}

var (
	definition = regexp.MustCompile(`(?s)CREATE (TABLE|TYPE) IF NOT EXISTS (\w+).*?;`)
	comment    = regexp.MustCompile(` *--.*`)
	jsonRow    = regexp.MustCompile(`\{.*\}`)
	writeTime  = regexp.MustCompile(`^\{"at": (\d+), (.*)$`)
)

// timedTables are selected with a row's write time, on which repeats, edits and deletions depend.
var timedTables = map[string]string{
	"images": "writetime(deleted) AS at, login, ts, caption, alts, described, deleted, undone, receipt, trashed_at, held, " +
		"visibility, sensitive, warning, edited_at, origin, written, uri, repost_of",
	"image_data": "writetime(data) AS at, login, ts, position, rendition, data",
}

// writeCassandra writes the schema, and the rows as the store left them.
func writeCassandra(t *testing.T, dir string) {
	config := testenv.Keyspace(t)
	writeText(t, dir, "cassandra.token", fill(t, app.New(apptest.Alone(testenv.OpenCassandra(t, config)), app.Options{TrashTime: century})))
	var statements []string
	for _, defined := range definitions() {
		statements = append(statements, defined[0])
	}
	rows := cassandraRows(t, config, timedTables)
	for _, table := range slices.Sorted(maps.Keys(rows)) {
		for _, row := range rows[table] {
			// cqlsh doubles the backslashes of what it shows.
			row, using := strings.NewReplacer(`\\`, `\`, "'", "''").Replace(row), ""
			if timed := writeTime.FindStringSubmatch(row); timed != nil {
				row, using = "{"+timed[2], " USING TIMESTAMP "+timed[1]
			}
			statements = append(statements, "INSERT INTO "+table+" JSON '"+row+"' DEFAULT UNSET"+using+";")
		}
	}
	writeText(t, dir, "cassandra.cql", strings.Join(statements, "\n"))
}

// definitions returns each statement of schema.cql that makes a table or a type, with that word and its name.
func definitions() [][]string {
	return definition.FindAllStringSubmatch(comment.ReplaceAllString(schema.Schema, ""), -1)
}

// cassandraRows reads every table as JSON, with the columns that selectors gives, or else all.
func cassandraRows(t *testing.T, config cassandra.Config, selectors map[string]string) tables {
	var names []string
	queries := []string{"USE " + config.Keyspace + ";", "PAGING OFF;"}
	for _, defined := range definitions() {
		if defined[1] == "TABLE" {
			names = append(names, defined[2])
			queries = append(queries, "SELECT JSON "+cmp.Or(selectors[defined[2]], "*")+" FROM "+defined[2]+";")
		}
	}
	all := tables{}
	for i, result := range strings.Split(cqlsh(t, config, strings.Join(queries, "\n")), "[json]")[1:] {
		all[names[i]] = jsonRow.FindAllString(result, -1)
	}
	return all
}

func cqlsh(t *testing.T, config cassandra.Config, script string) string {
	host, port, err := net.SplitHostPort(config.Hosts[0])
	testenv.Check(t, err)
	dir := t.TempDir()
	writeText(t, dir, "script.cql", script)
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "cqlsh"),
		"--encoding=utf-8", "--connect-timeout=60", "--request-timeout=60", "--file", filepath.Join(dir, "script.cql"), host, port)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("cqlsh: %v\n%s", err, output)
	}
	return string(output)
}
