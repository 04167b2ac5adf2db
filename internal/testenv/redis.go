package testenv

import (
	"context"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/platform/redisconn"
)

// Redis is a server of the test's own, which saves nothing unless told to.
type Redis struct {
	*Process
	URL string
}

// StartRedis starts one.
func StartRedis(t testing.TB) *Redis {
	t.Helper()
	address := FreeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	process := NewProcess(t, address, Tool(t, "redis-server"), "--bind", host, "--port", port, "--save", "")
	return &Redis{Process: process.Start(), URL: "redis://" + address}
}

// Do runs a command and returns its reply as text.
func (r *Redis) Do(command ...string) string {
	r.t.Helper()
	reply, err := exec.CommandContext(context.WithoutCancel(r.t.Context()), Tool(r.t, "redis-cli"), append([]string{"-u", r.URL}, command...)...).Output()
	Check(r.t, err)
	return strings.TrimSpace(string(reply))
}

// Fill puts it over its memory limit, where its default policy refuses most writes. Setting maxmemory to 0 undoes that.
func (r *Redis) Fill() {
	r.t.Helper()
	r.Do("SETRANGE", "filler", "4000000", "x")
	r.Do("CONFIG", "SET", "maxmemory", "3mb")
}

// ConnectRedis opens a connection, as the site of keyspace "test", until the test ends.
func ConnectRedis(t testing.TB, url string) *redisconn.Conn {
	t.Helper()
	conn, err := redisconn.Open(url, "test", Discard)
	Check(t, err)
	t.Cleanup(conn.Close)
	return conn
}
