package e2e_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

func TestStalledClientsAreCutOffAndStarveNobody(t *testing.T) {
	testenv.Slow(t)
	t.Parallel() // It mostly waits.
	server := testenv.Serve(t, "--rate-limit", "off", "--log-level", "warn")
	ada := server.SignUp("ada")
	ada.Subscribe("ada")
	var post testenv.Post
	for range 10 {
		post = ada.Upload(testenv.Noise(0, 580, 580)).Post()
	}
	headers := "Host: test\r\nAuthorization: " + ada.Header.Get("Authorization") + "\r\n"

	var senders []net.Conn
	for _, stall := range []struct {
		clients int
		sent    string
	}{
		{300, "GET /feed HTTP/1.1\r\nHost: te"},
		{300, "POST /post HTTP/1.1\r\n" + headers + "Content-Type: image/png\r\nContent-Length: 60000000\r\n\r\n" + strings.Repeat("x", 100_000)},
		{100, "POST /nowhere HTTP/1.1\r\n" + headers + "Content-Length: 1000\r\n\r\n"},
		// They never read, and are more than the memory for sending images has room for.
		{160, "GET /feed HTTP/1.1\r\n" + headers + "\r\n"},
	} {
		for range stall.clients {
			connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Address)
			testenv.Check(t, err)
			defer connection.Close()
			_, err = io.WriteString(connection, stall.sent)
			testenv.Check(t, err)
			if !strings.HasSuffix(stall.sent, "\r\n\r\n") || stall.sent[0] == 'P' {
				senders = append(senders, connection)
			}
		}
	}
	ada.Get("/feed?images=links").Want(http.StatusOK)
	ada.Upload(testenv.Noise(1, 300, 300)).Want(http.StatusOK)
	testenv.Eventually(t, "an image", func() bool { return ada.Get(post.Images[0].URL).Status == http.StatusOK })
	_, peak := server.RSS()
	t.Logf("peak RSS: %d MB", peak>>20)

	for _, connection := range senders {
		testenv.Check(t, connection.SetReadDeadline(time.Now().Add(time.Minute)))
		if _, err := io.Copy(io.Discard, connection); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Fatal("a stalled sender still has its connection")
		}
	}
	testenv.Eventually(t, "stalled readers to be dropped", func() bool {
		open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", server.PID()))
		return err == nil && len(open) < 40
	})
}

func TestSchemathesisFindsNothingOutsideTheSpec(t *testing.T) {
	skipUnlessLong(t)
	tool := testenv.Tool(t, "schemathesis")
	t.Parallel()
	flags := testenv.CassandraFlags(testenv.Keyspace(t))
	server := testenv.Serve(t, append(flags, "--rate-limit", "off")...)
	server.SignUp("ada").Publish("an example")
	// Its login is hard to hit on, so that the run does not delete its own caller.
	caller := server.SignUp("the-caller-7f3a")
	testenv.Run(t, append([]string{"user", "admin", caller.Login}, flags...)...)

	run := exec.CommandContext(t.Context(), tool, "run", server.URL+"/openapi.yaml",
		"--header", "Authorization: "+caller.Header.Get("Authorization"),
		"--checks", "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance",
		// One never ends, and the other would end the token.
		"--exclude-path", "/events", "--exclude-path", "/logout",
		"--phases", "examples,coverage,fuzzing", "--max-examples", "20", "--seed", "1", "--no-color")
	run.Dir = t.TempDir()
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output[max(0, len(output)-6000):])
	}
}
