package e2e_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func TestTheGuideForAnAppWorksAsWritten(t *testing.T) {
	modules := filepath.Dir(testenv.MastoJS(t))
	testenv.Tool(t, "openapi-typescript")
	t.Parallel()
	site, backend, folder := testenv.FreeAddress(t), testenv.FreeAddress(t), t.TempDir()
	for _, source := range []string{"api", "docs", "examples"} {
		testenv.Check(t, os.CopyFS(filepath.Join(folder, source), os.DirFS(testenv.Path(source))))
	}
	testenv.Check(t, os.Symlink(modules, filepath.Join(folder, "node_modules")))
	// The programs are built, and the packages installed, ahead of the test.
	guide := strings.NewReplacer("127.0.0.1:8080", site, "127.0.0.1:9000", backend, "go run ./examples/backend", testenv.Build(t, "./examples/backend"),
		"npm install openapi-fetch openapi-typescript", "").Replace(string(testenv.ReadFile(t, testenv.Path("docs", "apps.md"))))
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(guide, -1)
	if len(blocks) != 3 {
		t.Fatalf("the guide has %d blocks of commands", len(blocks))
	}
	until := func(condition string) string {
		return "for _ in $(seq 600); do " + condition + " && break; sleep 0.1; done\n"
	}
	script := "set -e\n" + blocks[0][1] + until("curl -sf http://"+site+"/readyz && curl -sf http://"+backend+"/keys") + blocks[1][1] +
		`curl -sf -H "Authorization: Bearer $ada" -F image_binary_format=@docs/screenshot.png -F 'caption=Buy now' http://` + site + "/post\n" +
		until(`curl -sf -H "Authorization: Bearer $SERVICE_KEY" http://`+site+`/review | grep -qx '\[\]'`) + blocks[2][1] +
		"tsc --noEmit --allowJs --checkJs --strict --target es2023 --module nodenext --skipLibCheck --types node feed.mjs\n"

	output, err := os.Create(filepath.Join(folder, "output"))
	testenv.Check(t, err)
	defer output.Close()
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir, shell.Stdout, shell.Stderr, shell.SysProcAttr = folder, output, output, &syscall.SysProcAttr{Setpgid: true}
	shell.Env = testenv.Command(t).Env
	shell.Env = append(shell.Env, "PATH="+filepath.Dir(testenv.Binary(t))+":"+os.Getenv("PATH"), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	testenv.Check(t, shell.Start())
	defer func() { testenv.Check(t, syscall.Kill(-shell.Process.Pid, syscall.SIGKILL)) }()
	failure, printed := shell.Wait(), string(testenv.ReadFile(t, output.Name()))
	if failure != nil {
		t.Fatalf("%v\n%s", failure, printed)
	}
	wantText(t, printed, "Loaded 2 users", "\nada: Hello\n", "434 unknown_login", `"caller":"bob"`, `"key":"backend"`)
	if got := testenv.NewClient(t, "http://"+site).Get("/everyone").Want(http.StatusOK).Captions(); got != "Hello" {
		t.Errorf("Everyone has %q", got)
	}
}
