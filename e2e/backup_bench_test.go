package e2e_test

import (
	"fmt"
	"path/filepath"
	"testing"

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
func measureCommand(b *testing.B, verb, file string, flags []string) {
	took := costOf(b, append([]string{verb, file}, flags...)...)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.seconds, "s")
	b.ReportMetric(took.peakMiB, "peak-MiB")
}
