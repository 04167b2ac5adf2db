package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestAGeneratedPythonClientWorks(t *testing.T) {
	generator, err := filepath.EvalSymlinks(testenv.Tool(t, "openapi-python-client"))
	testenv.Check(t, err)
	t.Parallel()
	folder := t.TempDir()
	run := func(program string, args ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = folder, append(os.Environ(), "PYTHONPATH="+folder, "NO_PROXY=127.0.0.1")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", program, err, output)
		}
		return string(output)
	}
	run(generator, "generate", "--path", testenv.Path("api", "openapi.yaml"), "--config", testenv.Path("api", "python-client.yaml"),
		"--meta", "none", "--output-path", "client")
	testenv.Check(t, os.WriteFile(filepath.Join(folder, "a.png"), testenv.Picture(0), 0o600))

	// The generator's own Python has the packages that a client needs.
	output := run(filepath.Join(filepath.Dir(generator), "python"), testenv.Path("e2e", "testdata", "use_client.py"), testenv.Serve(t).URL, "a.png")
	wantText(t, output, "feed: ['from Python']", "image: image/png", "unknown reader: 434 434", "unknown subscriber: 434")
}
