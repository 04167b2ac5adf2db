package sqlite

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/store"
)

func describe(t *testing.T, s *Store) []string {
	t.Helper()
	lines, err := list(t.Context(), s, scanValue[string], "SELECT coalesce(sql, name) FROM sqlite_schema UNION ALL SELECT oldest_to_serve FROM site ORDER BY 1")
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func mustOpen(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// failingIn is the migrations, with a fault at the end of one file.
type failingIn string

func (f failingIn) Open(name string) (fs.File, error) { return migrations.Open(name) }

func (f failingIn) ReadFile(name string) ([]byte, error) {
	statements, err := migrations.ReadFile(name)
	if name == string(f) {
		statements = append(statements, "SELECT * FROM power_cut;"...)
	}
	return statements, err
}

func TestMigrationInterruptedAtEachStepEndsAsAFreshSchema(t *testing.T) {
	old := t.TempDir()
	if err := os.CopyFS(old, os.DirFS("../../compat/testdata/v1/embedded")); err != nil {
		t.Fatal(err)
	}
	steps, _ := fs.Glob(migrations, "migrations/*.sql")
	for _, step := range steps[1:] {
		if _, err := open(t.Context(), old, failingIn(step)); err == nil || !strings.Contains(err.Error(), "power_cut") {
			t.Fatalf("%s: got %v, want the interruption", step, err)
		}
	}
	if diff := cmp.Diff(describe(t, mustOpen(t, t.TempDir())), describe(t, mustOpen(t, old))); diff != "" {
		t.Errorf("(-fresh +migrated):\n%s", diff)
	}
}

func TestANewerSchemaIsServedUnlessItsMarkForbidsIt(t *testing.T) {
	dir := t.TempDir()
	s := mustOpen(t, dir)
	if err := s.exec(t.Context(), fmt.Sprint("PRAGMA user_version = ", store.Version+1)); err != nil {
		t.Fatal(err)
	}
	mustOpen(t, dir)
	if err := s.exec(t.Context(), "UPDATE site SET oldest_to_serve = ?", store.Version+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "upgrade img2web") {
		t.Errorf("got %v, want advice to upgrade", err)
	}
}
