package redisconn_test

import (
	"io"
	"net"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/mediocregopher/radix/v4"

	"github.com/img2web/img2web/internal/testenv"
)

// movingAddress leads each new connection to the current target, as a name in DNS does.
func movingAddress(t *testing.T, target *atomic.Pointer[testenv.Redis]) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testenv.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := new(net.Dialer).DialContext(t.Context(), "tcp", target.Load().Address); err == nil {
				go relay(client, server)
				go relay(server, client)
			}
		}
	}()
	return listener.Addr().String()
}

func demote(old, primary *testenv.Redis) {
	host, port, _ := net.SplitHostPort(primary.Address)
	old.Do("REPLICAOF", host, port)
}

func TestAFailoverLeadsToTheNewPrimary(t *testing.T) {
	old, promoted := testenv.StartRedis(t), testenv.StartRedis(t)
	var primary atomic.Pointer[testenv.Redis]
	primary.Store(old)
	conn := testenv.ConnectRedis(t, "redis://"+movingAddress(t, &primary))
	epoch := conn.Epoch()

	demote(old, promoted)
	testenv.Eventually(t, "an idle connection to notice", func() bool { return !conn.IsUp() })
	primary.Store(promoted)
	testenv.Eventually(t, "the new primary", conn.IsUp)
	testenv.Check(t, conn.Do(t.Context(), radix.Cmd(nil, "SET", "key", "written")))
	if got := promoted.Do("GET", "key"); got != "written" || conn.Epoch() == epoch {
		t.Errorf("the new primary holds %q, in epoch %d", got, conn.Epoch())
	}
}

func TestAFrozenServerHoldsNobodyUp(t *testing.T) {
	redis := testenv.StartRedis(t)
	redis.Do("ACL", "SETUSER", "ada", "on", ">p@ss", "~*", "+@all")
	conn := testenv.ConnectRedis(t, "redis://ada:p%40ss@"+redis.Address)
	redis.Signal(syscall.SIGSTOP)
	// More than the sockets' buffers hold.
	if conn.Do(t.Context(), radix.Cmd(nil, "SET", "key", strings.Repeat("x", 32<<20))) == nil || conn.IsUp() {
		t.Error("the write succeeded, or Redis counts as up")
	}
	redis.Signal(syscall.SIGCONT)
	testenv.Eventually(t, "recovery", conn.IsUp)
	var user string
	if err := conn.Do(t.Context(), radix.Cmd(&user, "ACL", "WHOAMI")); err != nil || user != "ada" {
		t.Errorf("signed in as %q: %v", user, err)
	}
}
