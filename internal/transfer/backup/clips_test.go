package backup

import (
	"fmt"
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/testenv"
)

func TestASalvageMakesAClipAgainFromWhatIsLeft(t *testing.T) {
	site := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{Clips: testenv.Clips(t)}, "ada")
	whole, err := site.Posts.Prepare(t.Context(), "ada", post.Draft{Uploads: [][]byte{testenv.Clip(t, "mov", testenv.H264)}})
	testenv.Check(t, err)
	defer whole.Close()
	for left, want := range map[blog.Rendition]string{
		blog.Original: "[{0 full} {0 thumbnail} {0 original} {0 video}]", blog.Video: "[{0 full} {0 thumbnail} {0 video}]", blog.Full: "[{0 full} {0 thumbnail}]",
	} {
		sound := slices.DeleteFunc(slices.Clone(whole.Files), func(file blog.File) bool { return file.Rendition != left })
		salvaged, err := site.Posts.Salvage(t.Context(), whole.Post, sound)
		testenv.Check(t, err)
		wantEqual(t, "the files made from the "+string(left), fmt.Sprint(salvaged.Post.FileIDs()), want)
		wantEqual(t, "those that it has", len(salvaged.Files), len(salvaged.Post.FileIDs()))
		salvaged.Close()
	}
}
