package e2e_test

import (
	"bufio"
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// connect opens a connection that lasts until the test ends, and then leaves no port waiting.
func connect(t *testing.T, address string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	testenv.Check(t, err)
	t.Cleanup(func() { conn.Close() })
	testenv.Check(t, conn.(*net.TCPConn).SetLinger(0))
	testenv.Check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

func askIfAlive(conn net.Conn) error {
	if _, err := io.WriteString(conn, "GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n"); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestIdleConnectionsMakeRoom(t *testing.T) {
	testenv.Slow(t)
	const connections = 10_050
	var files syscall.Rlimit
	if testenv.Check(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files)); files.Cur < 2*connections-1000 {
		t.Skipf("needs more than %d open files", files.Cur)
	}
	server := testenv.Serve(t)
	ada := server.SignUp("ada")
	ada.Subscribe("ada")
	events := ada.Events()

	idle := make([]net.Conn, connections)
	for i := range idle {
		idle[i] = connect(t, server.Address)
		if err := askIfAlive(idle[i]); err != nil {
			t.Fatalf("connection %d: %v", i, err)
		}
	}
	if askIfAlive(idle[0]) == nil {
		t.Error("the connection that was idle longest is still open")
	}
	testenv.Check(t, askIfAlive(idle[connections-1]))
	// The event stream is older than all of them, but it is being answered.
	post := ada.Publish("")
	wantText(t, events.Next(), post.ID)
}

func TestUnfinishedHeadersAreBoundedInAll(t *testing.T) {
	testenv.Slow(t)
	server := testenv.NewServer(t)
	server.Env = []string{"GOGC=100"}
	server.Start()
	longQuery := "/healthz?padding=" + strings.Repeat("x", 500<<10)
	for range 950 {
		_, _ = io.WriteString(connect(t, server.Address), "GET "+longQuery) // The server may cut it off.
	}
	// More than the budget holds, so each must give its share back.
	for range 50 {
		testenv.Eventually(t, "an answer to a long query", func() bool { return server.Get(longQuery).Status == http.StatusOK })
	}
	_, peak := server.RSS()
	if t.Logf("the server took %d MiB", peak>>20); peak > 256<<20 {
		t.Error("that is over 256 MiB")
	}
}

func TestHangupReloadsTheCertificate(t *testing.T) {
	file := selfSigned(t)
	server := testenv.Serve(t, "--tls-cert", file, "--tls-key", file)
	handshake := func() *tls.Conn {
		conn := tls.Client(connect(t, server.Address), &tls.Config{InsecureSkipVerify: true})
		testenv.Check(t, conn.HandshakeContext(t.Context()))
		return conn
	}
	reload := func(content []byte, logged string) {
		testenv.Check(t, os.WriteFile(file, content, 0o600))
		server.Signal(syscall.SIGHUP)
		testenv.Eventually(t, logged, func() bool { return strings.Contains(server.Log(), logged) })
	}
	earlier, renewed := handshake(), testenv.ReadFile(t, selfSigned(t))
	testenv.Check(t, askIfAlive(earlier))

	reload(renewed, "reloaded the TLS certificate")
	reload([]byte("half a file"), "the old one stays in use")
	_, afterKey := pem.Decode(renewed)
	want, _ := pem.Decode(afterKey)
	if !slices.Equal(handshake().ConnectionState().PeerCertificates[0].Raw, want.Bytes) {
		t.Error("a new connection does not get the renewed certificate")
	}
	testenv.Check(t, askIfAlive(earlier))
}

func TestHangupDoesNotEndAServerWithoutTLS(t *testing.T) {
	server := testenv.Serve(t)
	server.Signal(syscall.SIGHUP)
	testenv.Eventually(t, "the signal", func() bool { return strings.Contains(server.Log(), "SIGHUP") })
	server.Get("/healthz").Want(http.StatusOK)
}
