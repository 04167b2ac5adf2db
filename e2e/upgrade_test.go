package e2e_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

var release = flag.String("release", "", "the last release's binary, for the upgrade tests")

// oldServer starts the last release.
func oldServer(t *testing.T, flags ...string) *testenv.Server {
	address := testenv.FreeAddress(t)
	process := testenv.NewProcess(t, address, append([]string{*release, "serve", "--listen", address}, flags...)...)
	return &testenv.Server{Process: process.Start(), Client: testenv.NewClient(t, "http://"+address)}
}

func runOld(t *testing.T, args ...string) {
	t.Helper()
	if *release == "" {
		t.Skip("needs the last release's binary, which make test-upgrade provides")
	}
	if output, err := exec.CommandContext(t.Context(), *release, args...).CombinedOutput(); err != nil {
		t.Fatalf("the last release's %s: %v\n%s", args[0], err, output)
	}
}

// seedOldSite returns a reader, whose token must last, and the one post in his feed.
func seedOldSite(site *testenv.Client) (reader *testenv.Client, post testenv.Post) {
	author, reader := site.SignUp("Straße"), site.SignUp("bob")
	reader.Subscribe("straße")
	author.Do("DELETE", author.Publish("regretted").Path()).Want(http.StatusNoContent)
	return reader, author.Publish("at the #harbour")
}

func wantOldSite(t *testing.T, reader *testenv.Client, post testenv.Post) {
	t.Helper()
	for _, path := range []string{"/feed", "/users/STRASSE/posts", "/tags/Harbour"} {
		if posts := reader.Get(path).Posts(); len(posts) != 1 || posts[0].Caption != post.Caption || !posts[0].PostedAt.Equal(post.PostedAt) {
			t.Fatalf("%s has %+v", path, posts)
		} else if !bytes.Equal(reader.Get(posts[0].Images[0].URL).Body, testenv.Picture(0)) {
			t.Errorf("the picture in %s has changed", path)
		}
	}
	var found struct {
		Users []struct{ Login string }
		Tags  []string
	}
	for q, want := range map[string]string{"STRASS": "{[{straße}] []}", "harb": "{[] [harbour]}"} {
		if reader.Get("/search?q=" + q).Decode(&found); fmt.Sprint(found) != want {
			t.Errorf("a search for %s finds %v", q, found)
		}
	}
	var numbers struct{ Posts, Followers int }
	if reader.Get("/users/straße").Decode(&numbers); numbers.Posts != 1 || numbers.Followers != 1 {
		t.Errorf("the profile has %+v", numbers)
	}
}

func TestUpgradeOpensTheEmbeddedStoreABackupAndAnExport(t *testing.T) {
	data, files := t.TempDir(), t.TempDir()
	runOld(t, "migrate", "--data", data)
	old := oldServer(t, "--data", data)
	reader, post := seedOldSite(old.Client)
	backup, export := filepath.Join(files, "site.backup"), filepath.Join(files, "export.zip")
	testenv.Check(t, os.WriteFile(export, old.SignIn("straße").Get("/export").Want(http.StatusOK).Body, 0o600))
	runOld(t, "backup", backup, "--data", data)
	testenv.Check(t, old.Stop())

	upgraded := testenv.Serve(t, "--data", data)
	wantOldSite(t, reader.At(upgraded.URL), post)
	upgraded.SignIn("STRASSE")

	data = t.TempDir()
	testenv.Run(t, "restore", backup, "--data", data)
	wantOldSite(t, testenv.Serve(t, "--data", data).SignIn("bob"), post)

	data = t.TempDir()
	fresh := testenv.Serve(t, "--data", data)
	fresh.SignUp("straße")
	reader = fresh.SignUp("bob")
	reader.Subscribe("straße")
	testenv.Run(t, "import", export, "--login", "straße", "--data", data)
	wantOldSite(t, reader, post)
}

func TestUpgradeOneInstanceAtATimeFailsNoRequest(t *testing.T) {
	runOld(t, "version")
	store, address := testenv.CassandraFlags(testenv.UnusedKeyspace(t)), testenv.FreeAddress(t)
	testenv.ChangeSchema(t, func() { runOld(t, append([]string{"migrate"}, store...)...) })
	store = append(store, "--redis", testenv.StartRedis(t).URL)
	flags := append([]string{"--trusted-proxy", "127.0.0.1", "--rate-limit", "off"}, store...)
	instances := []*testenv.Server{oldServer(t, flags...), oldServer(t, flags...)}
	folder := t.TempDir()
	nginx := testenv.NewProcess(t, address, testenv.Path("scripts", "nginx.sh"), folder, address, instances[0].Address, instances[1].Address).Start()
	// A reload closes idle connections, after which browsers repeat a POST and Go's client does not.
	site := testenv.NewClient(t, "http://"+address).With("Connection", "close")
	reader, post := seedOldSite(site)

	var rounds atomic.Int64
	var traffic sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	defer traffic.Wait()
	defer stop()
	for i := range 4 {
		member := site.SignUp(fmt.Sprint("member", i))
		traffic.Go(func() {
			for round := 0; ctx.Err() == nil && round < 5000; round++ {
				useSite(t, member, fmt.Sprint("round", round))
				rounds.Add(1)
			}
		})
	}
	letRun := func() {
		from := rounds.Load()
		testenv.Eventually(t, "traffic", func() bool { return rounds.Load() > from+20 })
	}

	letRun()
	testenv.ChangeSchema(t, func() { testenv.Run(t, append([]string{"migrate"}, store...)...) })
	var upgraded []*testenv.Process
	config := filepath.Join(folder, "nginx.conf")
	whole := string(testenv.ReadFile(t, config))
	for _, old := range instances {
		letRun()
		reload(t, nginx, config, strings.ReplaceAll(whole, "server "+old.Address, "server "+old.Address+" down"))
		testenv.Check(t, old.Stop())
		upgraded = append(upgraded, testenv.NewProcess(t, old.Address, append([]string{testenv.Binary(t), "serve", "--listen", old.Address}, flags...)...).Start())
		reload(t, nginx, config, whole)
	}
	// This release can be restarted without a word to the proxy.
	for _, instance := range upgraded {
		letRun()
		testenv.Check(t, instance.Stop())
		instance.Start()
		// nginx passes over an instance that it found stopped, and the next may not stop before it is back in use.
		for began := time.Now(); time.Since(began) < nginxFailTimeout; {
			letRun()
		}
	}
	stop()
	traffic.Wait()
	t.Logf("%d rounds of 6 requests", rounds.Load())
	wantOldSite(t, reader, post)
}

const nginxFailTimeout = 11 * time.Second

// reload gives nginx another configuration, and waits for the workers of the last one to end.
func reload(t *testing.T, nginx *testenv.Process, path, config string) {
	workers := func() []string {
		return strings.Fields(string(testenv.ReadFile(t, fmt.Sprintf("/proc/%d/task/%[1]d/children", nginx.PID()))))
	}
	former := workers()
	testenv.Check(t, os.WriteFile(path, []byte(config), 0o600))
	nginx.Signal(syscall.SIGHUP)
	testenv.Eventually(t, "nginx to reload", func() bool {
		return !slices.ContainsFunc(workers(), func(pid string) bool { return slices.Contains(former, pid) })
	})
}

// useSite makes each kind of write, and checks that the next read shows the post.
func useSite(t *testing.T, member *testenv.Client, caption string) {
	answers := []*testenv.Response{
		member.Do("POST", "/subscribe", "username", member.Login),
		member.Upload(testenv.Picture(1), "caption", caption),
		member.Get("/feed?limit=1"),
		member.Do("PATCH", "/users/"+member.Login, "bio", caption),
		member.Get("/users"),
		member.Do("POST", "/unsubscribe", "username", member.Login),
	}
	for i, answer := range answers {
		if answer.Status != http.StatusOK || i == 2 && !bytes.Contains(answer.Body, []byte(`"`+caption+`"`)) {
			t.Errorf("%s, request %d: status %d: %.200s (error: %v)", caption, i+1, answer.Status, answer.Body, answer.Err)
		}
	}
}
