package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// outerNetwork names, for a test that runs in a network of its own, the one that it came from.
const outerNetwork = "TEST_OUTER_NETWORK"

// Network is a network namespace that a test made for itself, in which it may drop packets. It needs Linux.
type Network struct{ t *testing.T }

// OwnLoopback runs the test again, in a new process that has its own mounts and a network of only loopback, and returns nil
// when that has ended. In the new process it returns the network.
func OwnLoopback(t *testing.T) *Network {
	t.Helper()
	current, err := os.Readlink("/proc/self/ns/net")
	Check(t, err)
	if outer := os.Getenv(outerNetwork); outer == "" || outer == current {
		args := []string{"--net", "--mount"}
		if os.Geteuid() != 0 {
			args = append(args, "--map-root-user")
		}
		Binary(t) // Building may need the network.
		again := exec.CommandContext(t.Context(), Tool(t, "unshare"), append(append(args, os.Args...), "-test.run=^"+t.Name()+"$")...)
		again.Env, again.Stdout, again.Stderr = append(os.Environ(), outerNetwork+"="+current), os.Stdout, os.Stderr
		Check(t, again.Run())
		return nil
	}
	n := &Network{t}
	n.ip("link set lo up")
	return n
}

// Overlay gives a system file another content, for the test's own processes only.
func (n *Network) Overlay(path string, content []byte) {
	n.t.Helper()
	own := filepath.Join(n.t.TempDir(), filepath.Base(path))
	Check(n.t, os.WriteFile(own, content, 0o600))
	if output, err := exec.CommandContext(n.t.Context(), Tool(n.t, "mount"), "--bind", own, path).CombinedOutput(); err != nil {
		n.t.Fatalf("mount: %v\n%s", err, output)
	}
}

// OwnNetwork is OwnLoopback with a way to drop packets.
func OwnNetwork(t *testing.T) *Network {
	t.Helper()
	n := OwnLoopback(t)
	if n == nil {
		return nil
	}
	// Table 7 leads to a wire with nothing at its other end. Rules can choose it only if they come before the local table.
	n.ip("link add hole arp off up type veth peer name void")
	n.ip("link set void up")
	Check(t, os.WriteFile("/proc/sys/net/ipv4/conf/hole/route_localnet", []byte("1"), 0o600))
	n.ip("route add default dev hole table 7")
	n.ip("rule add pref 100 lookup local")
	n.ip("rule del pref 0")
	return n
}

func (n *Network) ip(command string) {
	n.t.Helper()
	if output, err := exec.CommandContext(n.t.Context(), Tool(n.t, "ip"), strings.Fields(command)...).CombinedOutput(); err != nil {
		n.t.Fatalf("ip %s: %v\n%s", command, err, output)
	}
}

// Drop silently loses every TCP packet to or from the addresses, until mend is called.
func (n *Network) Drop(addresses ...string) (mend func()) {
	var rules []string
	for _, address := range addresses {
		host, port, err := net.SplitHostPort(address)
		Check(n.t, err)
		rules = append(rules, fmt.Sprintf("to %s ipproto tcp dport %s", host, port), fmt.Sprintf("from %s ipproto tcp sport %s", host, port))
	}
	each := func(verb string) {
		for _, rule := range rules {
			n.ip("rule " + verb + " pref 10 " + rule + " lookup 7")
		}
	}
	each("add")
	return func() { each("del") }
}

// Dialed returns the near ends of a process's connections to a port.
func (n *Network) Dialed(pid int, port string) (addresses []string) {
	sockets, err := exec.CommandContext(n.t.Context(), Tool(n.t, "ss"), "-Htnp", "state", "established", "dport", "=", ":"+port).Output()
	Check(n.t, err)
	// Java's sockets may show as [::ffff:127.0.0.1]:port.
	for _, match := range regexp.MustCompile(fmt.Sprintf(`(127[\d.]+)\]?(:\d+) .*pid=%d,`, pid)).FindAllStringSubmatch(string(sockets), -1) {
		addresses = append(addresses, match[1]+match[2])
	}
	return addresses
}
