// Package testenv gives tests real services, and the built binary.
//
// A test that needs something missing is skipped, and says so. Under make test
// it fails instead.
package testenv

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// servicesRequired is set by make test, which provides everything.
func servicesRequired() bool { return os.Getenv("IMG2WEB_TEST_SERVICES") != "" }

func missing(t testing.TB, what string) {
	t.Helper()
	if servicesRequired() {
		t.Fatalf("needs %s", what)
	}
	skip(t, what+", which make test provides")
}

// skip also writes to the terminal, since go test shows skips only with -v.
func skip(t testing.TB, what string) {
	t.Helper()
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		fmt.Fprintf(terminal, "skip %s: needs %s\n", t.Name(), what)
		terminal.Close()
	}
	t.Skipf("needs %s", what)
}

// Tool returns the path of a program that the test needs.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, "the program "+name)
	}
	return path
}

// Slow marks a test that only make test runs.
func Slow(t testing.TB) {
	t.Helper()
	if !servicesRequired() {
		missing(t, "time and services")
	}
}

// Path returns a path within the repository.
func Path(elements ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(here), "..", ".."}, elements...)...)
}

// SampleImage returns the path of a file in the folder of sample images beside the checkout.
func SampleImage(t testing.TB, name string) string {
	t.Helper()
	path := Path("..", "shared", "images", name)
	if _, err := os.Stat(path); err != nil {
		skip(t, "the sample images in ../shared/images")
	}
	return path
}

// ReadFile returns a file's content.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	Check(t, err)
	return data
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// freePort returns a loopback port that nothing listens on. No other test gets it,
// or the three after it, until this one ends. It is below the range that
// outgoing connections use, so it stays free while its server restarts.
func freePort(t testing.TB) int {
	for {
		Check(t, t.Context().Err())
		port := 20_000 + 4*rand.IntN(3000)
		address := fmt.Sprintf("127.0.0.1:%d", port)
		// The UDP port of the same number is the reservation, which every process sees.
		reservation, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { Check(t, reservation.Close()) })
		if !listens(t, address) {
			return port
		}
	}
}

// Eventually waits for done to hold. Its patience is for a loaded machine, and measures nothing.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// exclusively runs work while no other test process runs work of that name.
func exclusively(t testing.TB, name string, work func()) {
	t.Helper()
	lock := lockFile(t, name)
	defer lock.Close()
	Check(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	work()
}

func lockFile(t testing.TB, name string) *os.File {
	lock, err := os.Create(filepath.Join(os.TempDir(), fmt.Sprintf("img2web-test-%d-%s.lock", os.Getuid(), name)))
	Check(t, err)
	return lock
}

// cleanEnviron is the environment without the developer's own img2web settings.
func cleanEnviron() (variables []string) {
	for _, variable := range os.Environ() {
		// GOGC is raised for the compiler, and would change what a server's memory is measured to be.
		if !strings.HasPrefix(variable, "IMG2WEB_") && !strings.HasPrefix(variable, "GOGC=") {
			variables = append(variables, variable)
		}
	}
	return variables
}

// WantCode ends the test unless err has the code, which is "" for no error.
func WantCode(t testing.TB, what string, err error, code blog.Code) {
	t.Helper()
	if blog.CodeOf(err) != code {
		t.Fatalf("%s: got %v, want the code %q", what, err, code)
	}
}

// Concurrently returns the errors of n calls that are made at once.
func Concurrently(n int, call func(i int) error) []error {
	errs := make([]error, n)
	var callers sync.WaitGroup
	for i := range n {
		callers.Go(func() { errs[i] = call(i) })
	}
	callers.Wait()
	return errs
}
