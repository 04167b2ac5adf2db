package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var built sync.Map

// Build compiles a command without cgo, once for each test
// process. The binary stays in bin, so that the next run need not link it again.
func Build(t testing.TB, pkg string, tags ...string) string {
	t.Helper()
	binary := Path("bin", "test", filepath.Base(pkg))
	if _, done := built.Load(pkg); done {
		return binary
	}
	exclusively(t, "build", func() {
		args := []string{"build", "-o", binary}
		if len(tags) > 0 {
			args = append(args, "-tags", strings.Join(tags, ","))
		}
		build := exec.CommandContext(t.Context(), "go", append(args, pkg)...)
		build.Dir, build.Env = Path(), append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("go build: %v\n%s", err, output)
		}
		built.Store(pkg, true)
	})
	return binary
}

// Binary returns the path of the built img2web.
func Binary(t testing.TB) string { return Build(t, "./cmd/img2web") }

// Command prepares a run of img2web outside the checkout.
func Command(t testing.TB, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), Binary(t), args...)
	command.Dir, command.Env = t.TempDir(), cleanEnviron()
	return command
}

// Run runs img2web, which must succeed, and returns what it printed.
func Run(t testing.TB, args ...string) string {
	t.Helper()
	output, err := Command(t, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("img2web %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// Server is a running img2web.
type Server struct {
	*Process
	*Client
}

// NewServer prepares img2web serve with flags, on a free port.
func NewServer(t testing.TB, flags ...string) *Server {
	address := FreeAddress(t)
	return &Server{
		Process: NewProcess(t, address, append([]string{Binary(t), "serve", "--listen", address}, flags...)...),
		Client:  NewClient(t, "http://"+address),
	}
}

// Serve starts img2web serve with flags.
func Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	server := NewServer(t, flags...)
	server.Start()
	return server
}
