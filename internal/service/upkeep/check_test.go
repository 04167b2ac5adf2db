package upkeep_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestAServerChecksFilesByItselfAndDescribesOlderOnes(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, site *apptest.Site) {
		ctx, picture := t.Context(), testenv.Picture(1)
		site.Member("ada")
		older, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "", picture)
		older.Images[0].Full.Sum, older.Images[0].Thumbnail.Sum = blog.Checksum{}, blog.Checksum{}
		testenv.Check(t, site.Store.AddPost(ctx, older, files))
		hurt, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "", picture)
		files[1].Data = testenv.Picture(2)[:len(picture)-1]
		testenv.Check(t, site.Store.AddPost(ctx, hurt, files))

		testenv.Check(t, site.Work.Restart(ctx, "check"))
		testenv.Check(t, site.Work.Serve(ctx))
		var check blog.Check
		testenv.Eventually(t, "the check to end", func() bool {
			stored, _ := site.Store.Site(ctx)
			check = stored.Check
			return !check.FinishedAt.IsZero()
		})
		if fmt.Sprint(check.Hurt) != fmt.Sprint([]blog.PostRef{hurt.Ref()}) {
			t.Errorf("it names %v, want only %v", check.Hurt, hurt.Ref())
		}
		described, _, err := site.Store.Post(ctx, "ada", older.ID)
		testenv.Check(t, err)
		if image := described.Images[0]; image.Full.Sum != blog.ChecksumOf(picture) || !image.Still {
			t.Errorf("the older post has %+v", image)
		}
	})
}
