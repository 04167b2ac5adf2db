package testenv

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
)

// Process is a server that a test started, and that ends with the test.
type Process struct {
	// Address is the loopback host and port that it listens on.
	Address string
	// Env is added to its environment at the next Start.
	Env []string

	t       testing.TB
	args    []string
	logPath string
	command *exec.Cmd
	exited  chan error
}

// NewProcess prepares a program that will listen on address.
func NewProcess(t testing.TB, address string, args ...string) *Process {
	p := &Process{Address: address, t: t, args: args, logPath: filepath.Join(t.TempDir(), "log")}
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			log := p.Log()
			t.Logf("the end of %s's log:\n%s", filepath.Base(args[0]), log[max(0, len(log)-2000):])
		}
	})
	return p
}

// FreeAddress returns a loopback address that nothing listens on.
func FreeAddress(t testing.TB) string { return fmt.Sprintf("127.0.0.1:%d", freePort(t)) }

// Start starts it, or starts it again, and waits until it listens.
func (p *Process) Start() *Process {
	p.t.Helper()
	log, err := os.OpenFile(p.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	Check(p.t, err)
	defer log.Close()
	command, exited := exec.CommandContext(context.WithoutCancel(p.t.Context()), p.args[0], p.args[1:]...), make(chan error, 1)
	command.Dir, command.Env = filepath.Dir(p.logPath), append(cleanEnviron(), p.Env...)
	command.Stdout, command.Stderr = log, log
	// A group of its own, so that its children end with it.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	Check(p.t, command.Start())
	p.command, p.exited = command, exited
	go func() { exited <- command.Wait() }()
	Eventually(p.t, p.args[0]+" to listen", func() bool {
		if len(exited) > 0 {
			p.t.Fatalf("%s ended: %v", p.args[0], p.wait())
		}
		return listens(p.t, p.Address)
	})
	return p
}

// listens reports whether something accepts connections at address.
func listens(t testing.TB, address string) bool {
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	return err == nil && connection.Close() == nil
}

// Signal sends it a signal, such as SIGSTOP.
func (p *Process) Signal(signal syscall.Signal) { Check(p.t, p.command.Process.Signal(signal)) }

// Kill ends it as kill -9 does, if it is running.
func (p *Process) Kill() {
	if p.command != nil {
		_ = syscall.Kill(-p.command.Process.Pid, syscall.SIGKILL)
		_ = p.wait()
	}
}

// Stop asks it to end, and returns how it did.
func (p *Process) Stop() error {
	p.Signal(syscall.SIGTERM)
	return p.wait()
}

func (p *Process) wait() error {
	p.command = nil
	return <-p.exited
}

// PID is the running process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Log is all that it has printed.
func (p *Process) Log() string {
	log, _ := os.ReadFile(p.logPath)
	return string(log)
}

// RSS returns its resident memory, now and at its peak, in bytes.
func (p *Process) RSS() (now, peak int64) { return RSS(p.t, p.PID()) }

// RSS returns a process's resident memory, now and at its peak, in bytes. It needs Linux.
func RSS(t testing.TB, pid int) (now, peak int64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		skip(t, "Linux's /proc")
	}
	field := func(name string) int64 {
		kib, err := strconv.ParseInt(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]), 10, 64)
		Check(t, err)
		return kib << 10
	}
	return field("VmRSS"), field("VmHWM")
}
