package e2e_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// appSite is the built binary with the accounts ada and bob, and a folder with a picture for clients to work in.
type appSite struct {
	*testenv.Server
	t               *testing.T
	folder, picture string
}

func startAppSite(t *testing.T, flags ...string) *appSite {
	testenv.Slow(t)
	t.Parallel()
	s := &appSite{t: t, Server: testenv.Serve(t, append([]string{"--data", t.TempDir()}, flags...)...), folder: t.TempDir()}
	s.SignUp("ada")
	s.SignUp("bob")
	s.picture = filepath.Join(s.folder, "noise.png")
	testenv.Check(t, os.WriteFile(s.picture, testenv.Picture(0), 0o600))
	return s
}

func (s *appSite) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir, command.Env = s.folder, append(os.Environ(), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "PYTHONUNBUFFERED=1")
	return command
}

// consent signs in at an app's request, in a new browser, and allows it. The code is in the page that this leads to.
func (s *appSite) consent(login, address string) (code string) {
	browser := testenv.NewBrowser(s.t, "")
	browser.Open(address)
	sendCredentials(browser.Tab, login, testenv.Password)
	browser.Follow("[value=allow]")
	return browser.Eval(`document.querySelector("#code").textContent`)
}

// converse runs a client to its end, and types whatever answer makes of each line that it prints.
func (s *appSite) converse(command *exec.Cmd, answer func(line string) string) {
	s.t.Helper()
	var complaints bytes.Buffer
	command.Stderr = &complaints
	keyboard, err := command.StdinPipe()
	testenv.Check(s.t, err)
	screen, err := command.StdoutPipe()
	testenv.Check(s.t, err)
	testenv.Check(s.t, command.Start())
	for lines := bufio.NewScanner(screen); lines.Scan(); {
		_, _ = io.WriteString(keyboard, answer(lines.Text())) // If the client has ended, Wait says why.
	}
	if err := command.Wait(); err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
}

// runScript runs one of testdata's, which asks for two people's consent and fails by itself.
func (s *appSite) runScript(program string, args ...string) {
	s.t.Helper()
	asked := 0
	s.converse(s.command(program, args...), func(line string) string {
		words := strings.Fields(line)
		if len(words) != 3 || words[0] != "consent" {
			return ""
		}
		asked++
		return s.consent(words[1], words[2]) + "\n"
	})
	if asked != 2 {
		s.t.Errorf("the script asked for consent %d times", asked)
	}
}

func TestMastodonPyWorks(t *testing.T) {
	toot, err := filepath.EvalSymlinks(testenv.Tool(t, "toot"))
	testenv.Check(t, err)
	s := startAppSite(t)
	// Mastodon.py is installed in toot's own Python.
	s.runScript(filepath.Join(filepath.Dir(toot), "python"), testenv.Path("e2e", "testdata", "use_mastodon_py.py"), s.URL, s.picture)
}

func TestMastoJSWorksOnAMembersOnlySite(t *testing.T) {
	node, modules := testenv.Tool(t, "node"), filepath.Dir(testenv.MastoJS(t))
	s := startAppSite(t, "--visibility", "members")
	webApp := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><p id="code"></p><script>code.textContent = new URLSearchParams(location.search).get("code")</script>`)
	}))
	t.Cleanup(webApp.Close)
	// Node looks for packages only beside a script.
	testenv.Check(t, os.Symlink(modules, filepath.Join(s.folder, "node_modules")))
	testenv.Check(t, os.WriteFile(filepath.Join(s.folder, "app.mjs"), testenv.ReadFile(t, testenv.Path("e2e", "testdata", "use_masto.mjs")), 0o600))
	s.runScript(node, "app.mjs", s.URL, s.picture, webApp.URL+"/back")
}

// tootUser runs toot with one person's settings.
type tootUser struct {
	*appSite
	program, settings string
}

func (s *appSite) signInToToot(program, login string) tootUser {
	user := tootUser{s, program, s.t.TempDir()}
	s.converse(user.toot("login", "--instance", s.URL), func(line string) string {
		if !strings.HasPrefix(line, s.URL) {
			return ""
		}
		return "n\n" + s.consent(login, line) + "\n" // The first answer keeps toot from opening a browser itself.
	})
	return user
}

func (u tootUser) toot(args ...string) *exec.Cmd {
	command := u.command(u.program, args...)
	command.Env = append(command.Env, "XDG_CONFIG_HOME="+u.settings, "XDG_CACHE_HOME="+u.settings, "LINES=1000")
	return command
}

func (u tootUser) run(args ...string) string {
	u.t.Helper()
	output, err := u.toot(args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("toot %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func (u tootUser) wantRefusal(says string, args ...string) {
	u.t.Helper()
	if output, err := u.toot(args...).CombinedOutput(); err == nil || !strings.Contains(string(output), says) {
		u.t.Errorf("toot %q: %v, want a failure with %q:\n%s", args, err, says, output)
	}
}

func (u tootUser) post(text string) (id string) {
	u.t.Helper()
	return regexp.MustCompile(`"id": ?"(\d{60,})"`).FindStringSubmatch(u.run("post", text, "--media", u.picture, "--description", "noise", "--json"))[1]
}

func TestTootWorks(t *testing.T) {
	program := testenv.Tool(t, "toot")
	s := startAppSite(t)
	ada, bob := s.signInToToot(program, "ada"), s.signInToToot(program, "bob")
	bob.run("follow", "@ada@"+s.Address)
	first := ada.post("Number0")
	for n, native := 1, s.SignIn("ada"); n < 5; n++ {
		native.Publish(fmt.Sprint("Number", n))
	}
	wantNumbers := func(output, want string) {
		t.Helper()
		if got := strings.Join(regexp.MustCompile(`(Number|Secret)\d`).FindAllString(output, -1), " "); got != want {
			t.Errorf("the posts are %q, want %q in:\n%s", got, want, output)
		}
	}
	wantNumbers(bob.run("timelines", "home", "--limit", "2", "--pager"), "Number4 Number3 Number2 Number1 Number0")
	wantNumbers(bob.run("timelines", "home", "--limit", "2", "--no-pager", "--min-id", first), "Number2 Number1")
	ada.wantRefusal("attach one", "post", "Only words")

	bob.run("favourite", first)
	bob.run("post", "Nice one", "--reply-to", first)
	wantText(t, ada.run("notifications"), "Nice one", "favourited", "now follows you")

	bob.run("update-account", "--locked")
	secret := bob.post("Secret0")
	ada.run("follow", "bob")
	ada.wantRefusal("no such post", "status", secret)
	bob.run("follow-requests", "accept", "ada")
	wantNumbers(ada.run("status", secret), "Secret0")

	ada.run("block", "bob")
	wantNumbers(bob.run("timelines", "home"), "Secret0")
	ada.run("unblock", "bob")
}
