package e2e_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.600q lacks %q", text, part)
		}
	}
}

func wantFailure(t *testing.T, cause string, args ...string) {
	t.Helper()
	output, err := testenv.Command(t, args...).CombinedOutput()
	if err == nil {
		t.Errorf("img2web %v succeeded", args)
	}
	wantText(t, string(output), cause)
}

func TestWithNoArgumentsItServesAndSurvivesKill(t *testing.T) {
	address := testenv.FreeAddress(t)
	server := testenv.NewProcess(t, address, testenv.Binary(t))
	server.Env = []string{"IMG2WEB_LISTEN=" + address}
	server.Start()
	ada := testenv.NewClient(t, "http://"+address).SignUp("ada")
	ada.Subscribe("ada")
	ada.With("X-Request-Id", "from-the-proxy").Publish("kept")
	ada.Do("POST", "/login?password=hunter2-secret", "login", "ada").Want(http.StatusUnauthorized)
	wantText(t, testenv.Run(t, "healthcheck", "--listen", address), "ready")
	testenv.Eventually(t, "the last request's line", func() bool { return strings.Contains(server.Log(), `"path":"/login","status":401`) })

	server.Kill()
	wantFailure(t, "refused", "healthcheck", "--listen", address)
	wantText(t, server.Log(), "http://"+address, "curl ", `"path":"/post","status":200`, `"request_id":"from-the-proxy"`)
	if strings.Contains(server.Log(), "hunter2") {
		t.Error("a password is in the log")
	}
	server.Start()
	if feed := ada.Get("/feed").Posts(); len(feed) != 1 || !bytes.Equal(feed[0].Inline, testenv.Picture(0)) {
		t.Errorf("after the restart the feed is %+v", feed)
	}
}

func TestUserCommandsActAtOnceOnARunningServer(t *testing.T) {
	testenv.EachStoreFlags(t, func(t *testing.T, flags []string) {
		if flags[0] == "--cassandra" {
			flags = append(flags, "--redis", testenv.StartRedis(t).URL)
		}
		server := testenv.Serve(t, append(flags, "--signup", "Closed")...)
		user := func(input string, args ...string) string {
			t.Helper()
			command := testenv.Command(t, append(append([]string{"user"}, args...), flags...)...)
			command.Stdin = strings.NewReader(input)
			output, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("user %v: %v\n%s", args, err, output)
			}
			return string(output)
		}
		server.Get("/users/ada").Want(http.StatusNotFound)
		user("\ufeff"+testenv.Password+"\r\n", "add", "Ada")
		ada := server.SignIn("ada")
		post := ada.Publish("")
		ada.Get("/stats").Want(http.StatusForbidden)
		user("", "admin", "ada")
		ada.Get("/stats").Want(http.StatusOK)
		user("", "suspend", "ada")
		server.Get(post.Path()).Want(http.StatusNotFound)
		wantText(t, user("", "list"), "ada\tadmin\tsuspended\n")
		user("", "suspend", "ada", "--undo")
		server.Get(post.Path()).Want(http.StatusOK)

		ada = server.SignIn("ada")
		ada.Get("/feed").Want(http.StatusOK)
		user("another password", "password", "ada")
		ada.Get("/feed").Want(http.StatusUnauthorized)
		server.Do("POST", "/login", "login", "ada", "password", "another password").Want(http.StatusOK)
		user("", "delete", "ada")
		server.Get(post.Path()).Want(http.StatusNotFound)
		wantFailure(t, `no user "ada"`, append([]string{"user", "admin", "ada"}, flags...)...)
		wantText(t, testenv.Run(t, append([]string{"sweep"}, flags...)...), "Interrupted account deletions: 0")
	})
}

func TestServeNamesTheMigrationOrRunsIt(t *testing.T) {
	flags := testenv.CassandraFlags(testenv.UnusedKeyspace(t))
	wantFailure(t, "img2web migrate", append([]string{"serve"}, flags...)...)
	testenv.ChangeSchema(t, func() { testenv.Serve(t, append(flags, "--migrate")...).SignUp("ada") })
}

func TestShutdownFinishesRequestsAndEndsEventStreams(t *testing.T) {
	server := testenv.Serve(t)
	ada := server.SignUp("ada")
	events := ada.Events()
	body, upload := io.Pipe()
	posted := make(chan testenv.Post)
	go func() {
		defer close(posted)
		if answer, err := ada.With("Expect", "100-continue").Open("POST", "/post", "image/png", body); err == nil {
			defer answer.Body.Close()
			var post testenv.Post
			if json.NewDecoder(answer.Body).Decode(&post) == nil {
				posted <- post
			}
		}
	}()
	// More than the sockets' buffers hold, so the server must be reading it.
	_, err := upload.Write(append(testenv.Picture(0), make([]byte, 20<<20)...))
	testenv.Check(t, err)

	stopped := make(chan error)
	go func() { stopped <- server.Stop() }()
	if event := events.Next(); event != "" {
		t.Errorf("got the event %q", event)
	}
	testenv.Check(t, upload.Close())
	if post := <-posted; post.ID == "" {
		t.Error("the upload in flight was lost")
	}
	testenv.Check(t, <-stopped)
	wantText(t, server.Log(), `"path":"/post","status":200`, `"msg":"stopped"`)
	if strings.Contains(server.Log(), "cutting off") {
		t.Error("something held up the shutdown")
	}
}

func TestMetricsAreOffThePublicPort(t *testing.T) {
	metrics := testenv.FreeAddress(t)
	server := testenv.Serve(t, "--metrics-listen", metrics, "--rate-limit", "read=3/1h")
	ada := server.SignUp("ada")
	ada.Subscribe(server.SignUp("bob").Login)
	for range 4 {
		ada.Get("/feed")
	}
	server.Get("/metrics").Want(http.StatusNotFound)
	testenv.NewClient(t, "http://"+metrics).Get("/debug/pprof/heap").Want(http.StatusOK)
	for series, want := range map[string]float64{
		`img2web_requests_total{method="GET",route="/feed",status="200"}`:    3,
		`img2web_request_duration_seconds_count{method="GET",route="/feed"}`: 4,
		`img2web_rate_limited_total{class="read"}`:                           1,
		`img2web_cache_hits_total{cache="posts"}`:                            1, // The third read passes over an author who has no posts.
		`img2web_feed_queries_sum`:                                           1,
	} {
		if got := testenv.Metric(t, metrics, series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
}
