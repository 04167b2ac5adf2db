package compat

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/store/sqlite"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/backup"
)

// namesNobody has the tables in which no row belongs to a user, so that deleting an account has nothing to do there.
// A task names one only until it is done, and a record until federation next tidies.
var namesNobody = []string{"site", "activity", "invites", "roll", "apps", "jobs", "tasks", "days", "applications", "service_keys", "documents", "remote_users", "records"}

// outlastsAccounts has the tables that go on naming a deleted user.
var outlastsAccounts = []string{"users", "audit"}

// notBackedUp has the tables that a restore does not bring back row for row, and why.
var notBackedUp = map[string]string{
	"tokens":        "a restored site signs everyone out",
	"grants":        "a restored site signs apps out too",
	"devices":       "they end with their sessions",
	"uploads":       "they are not yet posted, and soon expire",
	"upload_claims": "they go with their uploads",
	"imports":       "no import survives a move",
	"activity":      "it is counted again from the posts",
	"tasks":         "a restore repairs all that it loads",
	"jobs":          "they are scheduled afresh",
	"files":         "the sample has only a size there, which is made again",
	"file_chunks":   "they go with their files",
	"roll":          "it lists running processes",
}

// keepsMarks has the tables in which a deletion leaves a row that is empty or zero, which a backup leaves out.
var keepsMarks = []string{"reactions", "notifications", "counts", "listed_posts", "days", "checkpoints"}

// tables has the rows of each table, as text.
type tables map[string][]string

// listable is an empty store, and a way to read all its tables behind its back.
type listable func(t *testing.T) (store.Store, func() tables)

func listableSQLite(t *testing.T) (store.Store, func() tables) {
	dir := t.TempDir()
	return testenv.OpenSQLite(t, dir), func() tables {
		db, err := sql.Open("sqlite", filepath.Join(dir, sqlite.FileName))
		testenv.Check(t, err)
		defer db.Close()
		all := tables{}
		for _, name := range sqlRows(t, db, "SELECT name FROM sqlite_schema WHERE type = 'table'") {
			all[name] = sqlRows(t, db, "SELECT * FROM "+name)
		}
		return all
	}
}

func sqlRows(t *testing.T, db *sql.DB, query string) (texts []string) {
	rows, err := db.QueryContext(t.Context(), query)
	testenv.Check(t, err)
	defer rows.Close()
	names, err := rows.Columns()
	testenv.Check(t, err)
	values, columns := make([]sql.RawBytes, len(names)), make([]any, len(names))
	for i := range values {
		columns[i] = &values[i]
	}
	for rows.Next() {
		testenv.Check(t, rows.Scan(columns...))
		texts = append(texts, strings.Trim(fmt.Sprintf("%s", values), "[]"))
	}
	testenv.Check(t, rows.Err())
	return texts
}

func listableCassandra(t *testing.T) (store.Store, func() tables) {
	config := testenv.Keyspace(t)
	return testenv.OpenCassandra(t, config), func() tables { return cassandraRows(t, config, nil) }
}

func TestEveryTableIsErasedAndBackedUp(t *testing.T) {
	for name, open := range map[string]listable{"sqlite": listableSQLite, "cassandra": listableCassandra} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database, list := open(t)
			s := app.New(apptest.Alone(database), app.Options{TrashTime: century})
			fillBeforeDeletion(t, s)
			for table, rows := range list() {
				if naming("gone", rows) == nil && !slices.Contains(namesNobody, table) {
					t.Errorf("the sample has no row of the deleted user in %s, so its eraser is not tested", table)
				}
			}
			s = apptest.Services(t, database, app.Options{TrashTime: century})
			testenv.Check(t, s.Accounts.Delete(t.Context(), blog.Operator, "gone"))
			kept := list()
			for table, rows := range kept {
				if left := naming("gone", rows); left != nil && !slices.Contains(outlastsAccounts, table) {
					t.Errorf("deleting an account leaves this in %s: %q", table, left)
				}
			}

			other, listOther := open(t)
			copySite(t, s, app.New(apptest.Alone(other), app.Options{TrashTime: century}))
			for table, rows := range listOther() {
				if notBackedUp[table] == "" && (len(rows) != len(kept[table]) && !slices.Contains(keepsMarks, table) || len(rows) == 0) {
					t.Errorf("%s has %d rows in the sample, and %d after a backup and a restore", table, len(kept[table]), len(rows))
				}
			}
		})
	}
}

func naming(login string, rows []string) (found []string) {
	for _, row := range rows {
		if strings.Contains(row, login) || strings.Contains(row, fmt.Sprintf("/%x/", login)) {
			found = append(found, row)
		}
	}
	return found
}

func copySite(t *testing.T, from, to *app.Site) {
	path := filepath.Join(t.TempDir(), "site.backup")
	_, err := backup.Save(t.Context(), partsOf(from), path)
	testenv.Check(t, err)
	archive, err := backup.Open(t.Context(), path)
	testenv.Check(t, err)
	defer archive.Close()
	_, err = archive.Restore(t.Context(), partsOf(to), false)
	testenv.Check(t, err)
	to.Close()
}
