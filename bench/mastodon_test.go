//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func init() { comparisons = append(comparisons, comparison{name: "mastodon", run: compareMastodon}) }

// compareMastodon measures an app's home timeline beside the native page that tells as much. Both are of the same readers.
func compareMastodon(b *testing.B, s *stage) {
	const timeline, page = "/api/v1/timelines/home?limit=20", "/feed?images=links&limit=20&expand=author,reactions"
	app := s.cached.For(b).RegisterApp("Benchmark")
	throughApp := func(r reader) string {
		return strings.TrimPrefix(s.cached.as(r.token).For(b).Connect(app, "read").Header.Get("Authorization"), "Bearer ")
	}
	native := &scenario{name: "Native page of 20, expanded", server: s.cached, requests: s.requests(page, 200)}
	apps := &scenario{name: "Mastodon home timeline of 20", server: s.cached, requests: gets(timeline, s.regulars(200), throughApp)}
	measure(b, native, apps)

	someone := s.cached.as(s.regulars(200)[0].token).For(b)
	size := func(path string) float64 { return float64(len(someone.Get(path).Want(http.StatusOK).Body)) / 1000 }
	fmt.Printf("The Mastodon timeline has %.0f%% of the native page's throughput, and is %.0f kB to its %.0f.\n", 100*apps.over(native), size(timeline), size(page))
}
