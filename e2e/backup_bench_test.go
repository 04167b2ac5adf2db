package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// BenchmarkBackup reports the binary's time and peak memory as a site grows tenfold.
func BenchmarkBackup(b *testing.B) {
	picture := testenv.Noise(0, 100, 100)
	for _, posts := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(posts, "posts"), func(b *testing.B) {
			file := filepath.Join(b.TempDir(), "site.backup")
			embedded := seedSite(b, posts, func(int) []byte { return picture })
			b.Run("backup/embedded", func(b *testing.B) { measureCommand(b, "backup", file, embedded) })
			b.Run("restore/embedded", func(b *testing.B) { measureCommand(b, "restore", file, []string{"--data", b.TempDir()}) })
			cluster := testenv.CassandraFlags(testenv.Keyspace(b))
			b.Run("restore/cassandra", func(b *testing.B) { measureCommand(b, "restore", file, cluster) })
			b.Run("backup/cassandra", func(b *testing.B) { measureCommand(b, "backup", file, cluster) })
		})
	}
}

// measureCommand wants -benchtime 1x, since a second restore has nothing to add.
// It polls for the peak: the one that wait reports starts from this process's own.
func measureCommand(b *testing.B, verb, file string, flags []string) {
	command := testenv.Command(b, append([]string{verb, file}, flags...)...)
	var complaints strings.Builder
	command.Stderr = &complaints
	b.ResetTimer()
	testenv.Check(b, command.Start())
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	var peakKiB float64
	for ; len(exited) == 0; time.Sleep(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		if _, peak, found := strings.Cut(string(status), "VmHWM:"); found {
			_, _ = fmt.Sscan(peak, &peakKiB)
		}
	}
	if err := <-exited; err != nil {
		b.Fatalf("%v: %s", err, &complaints)
	}
	b.ReportMetric(peakKiB/1024, "peak-MiB")
}
