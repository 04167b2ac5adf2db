package e2e_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// cost is what one run of a command took, and what it printed.
type cost struct {
	seconds, cpuSeconds, peakMiB float64
	output                       string
}

// costOf runs img2web, which must succeed. It polls for the peak RSS, since the
// one that wait reports starts from this process's own.
func costOf(b *testing.B, args ...string) cost {
	command := testenv.Command(b, args...)
	var output strings.Builder
	command.Stdout, command.Stderr = &output, &output
	begun, exited := time.Now(), make(chan error, 1)
	testenv.Check(b, command.Start())
	go func() { exited <- command.Wait() }()
	var peakKiB float64
	for ; len(exited) == 0; time.Sleep(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		if _, peak, found := strings.Cut(string(status), "VmHWM:"); found {
			_, _ = fmt.Sscan(peak, &peakKiB)
		}
	}
	if err := <-exited; err != nil {
		b.Fatalf("%v: %s", err, &output)
	}
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return cost{seconds: time.Since(begun).Seconds(), cpuSeconds: cpu.Seconds(), peakMiB: peakKiB / 1024, output: output.String()}
}
