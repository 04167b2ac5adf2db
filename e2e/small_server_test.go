package e2e_test

import (
	"bytes"
	"os"
	"os/exec"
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

func TestABackupTravelsThroughAPipe(t *testing.T) {
	from := []string{"--data", t.TempDir()}
	post := testenv.Serve(t, from...).SignUp("ada").Upload(testenv.Picture(1)).Post()
	piped, err := testenv.Command(t, append([]string{"backup", "-"}, from...)...).Output()
	testenv.Check(t, err)

	to, temporary := filepath.Join(t.TempDir(), "data"), t.TempDir()
	restore := func(input []byte) (string, error) {
		command := testenv.Command(t, "restore", "-", "--data", to)
		command.Stdin, command.Env = bytes.NewReader(input), append(command.Env, "TMPDIR="+temporary)
		output, err := command.CombinedOutput()
		return string(output), err
	}
	if output, err := restore(piped[:len(piped)-1]); err == nil || !strings.Contains(output, "nothing was restored") {
		t.Errorf("a backup that was cut short gave %v: %s", err, output)
	}
	if output, err := restore(piped); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	wantPicture(t, testenv.Serve(t, "--data", to).SignIn("ada"), post, testenv.Picture(1))
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestTheSystemdUnitIsValid(t *testing.T) {
	unit := filepath.Join(t.TempDir(), "img2web@.service")
	text := testenv.ReadFile(t, testenv.Path("deploy", "img2web@.service"))
	testenv.Check(t, os.WriteFile(unit, bytes.ReplaceAll(text, []byte("/usr/local/bin/img2web"), []byte(testenv.Binary(t))), 0o644))
	// A misspelt setting is only a warning.
	if output, err := exec.CommandContext(t.Context(), testenv.Tool(t, "systemd-analyze"), "verify", unit).CombinedOutput(); err != nil || bytes.Contains(output, []byte("img2web@")) {
		t.Errorf("%v: %s", err, output)
	}
}
