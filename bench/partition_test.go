//go:build bench

package bench

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
)

// BenchmarkPartition stores one phone photo 2,000 times for one author, through two instances. It needs 10 GB of disk.
func BenchmarkPartition(b *testing.B) {
	const photos, writers = 2000, 4
	database := testenv.OpenCassandra(b, testenv.Keyspace(b))
	instances := []*app.Site{apptest.Services(b, database, app.Options{}, "ada"), apptest.Services(b, database, app.Options{})}
	photo := testenv.ReadFile(b, testenv.SampleImage(b, "photo-12mp.jpg"))
	prepared, err := instances[0].Posts.Prepare(b.Context(), "ada", post.Draft{Uploads: [][]byte{photo}})
	testenv.Check(b, err)
	testenv.Check(b, errors.Join(testenv.Concurrently(writers, func(i int) error {
		for range photos / writers {
			next := *prepared.Post
			next.ID = blog.NewPostID(time.Now())
			if err := instances[i%2].Posts.Insert(b.Context(), &next, prepared.Files); err != nil {
				return err
			}
		}
		return nil
	})...))
	bytesIn := map[string]int{}
	for stored, err := range blog.WalkPosts(b.Context(), "ada", database.Posts) {
		testenv.Check(b, err)
		for _, file := range stored.FileIDs() {
			bytesIn[stored.MediaOf(file)] += stored.Format(file).Bytes
		}
	}
	fmt.Printf("Of %d photos, %d MB are in the author's partition, and %d MB in partitions of at most %.1f MB.\n",
		photos, bytesIn[blog.InDatabase]/1e6, bytesIn[blog.InOwnStore]/1e6, float64(len(photo))/1e6)
}
