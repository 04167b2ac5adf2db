package media_test

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/testenv"
)

// BenchmarkStores writes and reads a post of one 480 KB picture.
func BenchmarkStores(b *testing.B) {
	post, files := draft("ada", testenv.Noise(0, 400, 400))
	for _, store := range []struct {
		name  string
		start func(b *testing.B) string
	}{
		{"folder", func(b *testing.B) string { return b.TempDir() }},
		{"s3", func(b *testing.B) string { return testenv.StartS3(b).Setenv(b).URL }},
	} {
		stores := media.New(media.Config{Database: testenv.OpenSQLite(b, b.TempDir()), Primary: location(b, store.start(b))})
		b.Run(store.name+"/put", func(b *testing.B) {
			for b.Loop() {
				var err error
				post.ID = blog.NewPostID(time.Now())
				err = stores.Put(b.Context(), post, files)
				testenv.Check(b, err)
			}
		})
		b.Run(store.name+"/get", func(b *testing.B) {
			for b.Loop() {
				if data, err := stores.Read(b.Context(), post, files[0].FileID, blog.Range{Length: int64(len(files[0].Data))}); data == nil {
					b.Fatalf("not found: %v", err)
				}
			}
		})
	}
}
