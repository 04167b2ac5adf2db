package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestACommandSaysWhenItMakesANewSite(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	testenv.Check(t, err)
	for i, login := range []string{"ada", "bob"} {
		add := testenv.Command(t, "user", "add", login, "--auth", "gateway")
		add.Dir = folder
		output, err := add.CombinedOutput()
		testenv.Check(t, err)
		wantText(t, string(output), login+" is added to the site in the folder "+filepath.Join(folder, "img2web-data"))
		if saysNew := strings.Contains(string(output), "a new one was made"); saysNew != (i == 0) {
			t.Errorf("adding %s said %q", login, output)
		}
	}
}

func TestBackupRefusesASiteThatDoesNotExist(t *testing.T) {
	folder := t.TempDir()
	wantFailure(t, "there is no site in", "backup", filepath.Join(folder, "site.backup"), "--data", filepath.Join(folder, "typo"))
	if made, _ := os.ReadDir(folder); len(made) > 0 {
		t.Errorf("it made %v", made)
	}
}
