package e2e_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
)

// startNginx runs deploy/nginx.conf in front of two addresses.
func startNginx(t *testing.T, first, second string) (*testenv.Process, *testenv.Client) {
	testenv.Tool(t, "nginx")
	address := testenv.FreeAddress(t)
	nginx := testenv.NewProcess(t, address, testenv.Path("scripts", "nginx.sh"), t.TempDir(), address, first, second).Start()
	return nginx, testenv.NewClient(t, "http://"+address)
}

// vanishedAddress neither accepts nor refuses a connection, as its queue of them is full.
func vanishedAddress(t *testing.T) string {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	testenv.Check(t, err)
	t.Cleanup(func() { syscall.Close(socket) })
	testenv.Check(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	testenv.Check(t, syscall.Listen(socket, 0))
	bound, err := syscall.Getsockname(socket)
	testenv.Check(t, err)
	address := fmt.Sprint("127.0.0.1:", bound.(*syscall.SockaddrInet4).Port)
	connect(t, address)
	return address
}

func TestNginxPassesOverAnInstanceThatHasVanished(t *testing.T) {
	nginx, site := startNginx(t, vanishedAddress(t), testenv.Serve(t).Address)
	for range 12 {
		site.With("Referer", "/?code=hunter2").Get("/users?code=hunter2").Want(http.StatusOK)
	}
	if waits := strings.Count(nginx.Log(), "did not answer"); waits < 1 || waits > 2 {
		t.Errorf("%d of 12 requests waited for it", waits)
	}
	if strings.Contains(nginx.Log(), "hunter2") {
		t.Error("a query is in the log")
	}
}

func TestNginxServesAsSoonAsAnInstanceIsBack(t *testing.T) {
	instance := testenv.NewServer(t)
	_, site := startNginx(t, testenv.FreeAddress(t), instance.Address)
	site.Get("/users").WantProblem(http.StatusServiceUnavailable, "unavailable")
	instance.Start()
	for range 4 {
		site.Get("/users").Want(http.StatusOK)
	}
}

func TestNginxPassesLongQueriesAndArchives(t *testing.T) {
	instance := testenv.Serve(t)
	nginx, site := startNginx(t, instance.Address, instance.Address)
	site.Get("/healthz?padding=" + strings.Repeat("x", 60<<10)).Want(http.StatusOK)
	for _, answer := range []*testenv.Response{
		site.Get("/healthz?padding=" + strings.Repeat("x", 70<<10)),
		site.With("Cookie", strings.Repeat("x", 70<<10)).Get("/healthz"),
	} {
		wantText(t, answer.WantProblem(http.StatusRequestEntityTooLarge, "too_large"), "64 KiB")
	}

	// The instance turns a stranger away while nearly all of the archive is still to come.
	for path, reaches := range map[string]bool{"/import": true, "/app/import": true, "/post": false} {
		conn := connect(t, nginx.Address)
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: test\r\nContent-Type: application/zip\r\nContent-Length: %d\r\n\r\nPK", path, int64(4<<30))
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		testenv.Check(t, err)
		if fromInstance := answer.Header.Get("X-Request-Id") != ""; fromInstance != reaches {
			t.Errorf("%s got %s; from the instance: %v", path, answer.Status, fromInstance)
		}
		conn.Close()
		answer.Body.Close()
	}
}

func TestNginxTellsClientsApartBehindATrustedProxyOnly(t *testing.T) {
	instance := testenv.Serve(t, "--trusted-proxy", "127.0.0.1,127.0.0.2", "--rate-limit", "read=1/1h")
	nginx, _ := startNginx(t, instance.Address, instance.Address)
	for sender, want := range map[string]int{"127.0.0.2": http.StatusOK, "127.0.0.3": http.StatusTooManyRequests} {
		dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(sender)}}
		client := &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}}
		status := 0
		// Only a header: both requests go to nginx on loopback.
		for _, claimed := range []string{"192.0.2.1", "192.0.2.2"} {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+nginx.Address+"/users", nil)
			testenv.Check(t, err)
			request.Header.Set("X-Forwarded-For", claimed)
			answer, err := client.Do(request)
			testenv.Check(t, err)
			answer.Body.Close()
			status = answer.StatusCode
		}
		if status != want {
			t.Errorf("the second client by way of %s got %d, want %d", sender, status, want)
		}
	}
}
