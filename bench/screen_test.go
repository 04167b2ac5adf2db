//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
)

// compareScreens measures a page with its ten thumbnails, and the pictures by themselves, beside nginx sending the same bytes.
func compareScreens(b *testing.B, s *stage) {
	s.warm().load().eachOnce(b)
	// An instance of its own, since the pictures do not fit in one cache in both forms.
	inlining := s.serve(b, "--rate-limit", "off")
	files, regulars := map[string][]byte{}, s.regulars(200)
	var pictures [][][]byte
	var inlineFiles [][]byte
	for i, r := range regulars {
		caller := s.cached.For(b).With("Authorization", "Bearer "+r.token)
		var onPage [][]byte
		for _, post := range caller.Get(firstPage).Posts() {
			path := post.Images[0].ThumbnailURL
			if onPage = append(onPage, get(path, r.token)); files[path] == nil {
				files[path] = caller.Get(path).Want(http.StatusOK).Body
			}
		}
		pictures = append(pictures, onPage)
		// Few enough for nginx to work from the processor's cache as much as img2web does.
		if path := fmt.Sprint("/inline/", i); i < 40 {
			files[path], inlineFiles = caller.At(inlining.URL).Get("/feed").Want(http.StatusOK).Body, append(inlineFiles, get(path, r.token))
		}
	}
	nginx, thumbnails := serveFiles(b, files), slices.Concat(pictures...)

	screen := &scenario{name: "Screen", server: s.cached, requests: s.warm().requests, pictures: pictures, rate: 200}
	uncached := &scenario{name: "Screen, no caches", server: s.plain, requests: screen.requests, pictures: pictures, uncached: true, connections: fewConnections}
	pushed := &scenario{name: "Screen, push and nginx", server: s.push, requests: s.pushed().requests, pictures: pictures, picturesFrom: nginx, rate: 200}
	one := &scenario{name: "Thumbnail", server: s.cached, requests: thumbnails}
	oneFile := &scenario{name: "Thumbnail, nginx", server: nginx, requests: thumbnails}
	inline := &scenario{name: "Inline feed", server: inlining, requests: s.requests("/feed", 200)}
	inlineFile := &scenario{name: "Inline feed, nginx", server: nginx, requests: inlineFiles}
	// Cassandra's JVM stays busy for a while after a load, which would tax whichever case came next.
	measure(b, one, oneFile, inline, inlineFile)
	measure(b, screen, pushed, uncached)
	fmt.Printf("The screens show %d different thumbnails. A screen has %.2f times the throughput of push and nginx, and %.0f times that without caches.\n",
		len(files)-len(inlineFiles), screen.over(pushed), screen.over(uncached))
	fmt.Printf("Thumbnails reach %.0f%% of nginx's rate, and the inline feed %.0f%%.\n", 100*one.over(oneFile), 100*inline.over(inlineFile))
}
