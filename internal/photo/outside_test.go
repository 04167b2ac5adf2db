//go:build !race && !noheic

package photo_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// corpusDir returns the folder of sample files beside the repository.
func corpusDir(t testing.TB) string {
	t.Helper()
	dir := filepath.Join("..", "..", "..", "shared", "images")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("the sample files are absent: %v", err)
	}
	return dir
}

// saved writes a file for a tool to read, and returns its path.
func saved(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func needTools(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			if os.Getenv("IMG2WEB_TEST_SERVICES") == "1" {
				t.Fatal(err)
			}
			t.Skipf("%s is not installed", name)
		}
	}
}

func run(t testing.TB, name string, args ...string) ([]byte, *os.ProcessState) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return out, cmd.ProcessState
}
