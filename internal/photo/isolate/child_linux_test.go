package isolate

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// The test runs itself again as the server. A stopped child stands for one whose decoder hangs.
func TestHungChildDiesWithTheServer(t *testing.T) {
	const serverVariable = "IMG2WEB_TEST_AS_SERVER"
	if os.Getenv(serverVariable) != "" {
		c, err := startChild(embeddedHEIC)
		if err != nil {
			t.Fatal(err)
		}
		_ = c.process.Process.Signal(syscall.SIGSTOP)
		fmt.Println(c.process.Process.Pid)
		return
	}

	server := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	server.Env = append(os.Environ(), serverVariable+"=1")
	out, err := server.Output()
	var pid int
	if _, scanErr := fmt.Sscan(string(out), &pid); err != nil || scanErr != nil {
		t.Fatalf("the server said %q: error %v", out, err)
	}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)); err != nil || bytes.Contains(status, []byte("zombie")) {
			return
		}
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	t.Error("the child outlived the server")
}

// A terminal or a service manager signals every process of a server, which then finishes its uploads.
func TestChildLeavesSignalsToTheServer(t *testing.T) {
	c, err := startChild(systemHEIC)
	if err != nil {
		t.Fatal(err)
	}
	defer c.stop()
	for _, signal := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.Signal(0)} {
		if _, err := c.ask(t.Context(), request{}); err != nil {
			t.Fatalf("the child is gone before %v: %v", signal, err)
		}
		_ = c.process.Process.Signal(signal)
	}
}
