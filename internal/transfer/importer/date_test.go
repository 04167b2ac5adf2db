package importer_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestEqualDatesKeepTheOrderOfTheNames(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		l, files := newLibrary(t), tree{}
		var want []string
		for seed, suffix := range []string{"", " (2)", " (10)", "_a", "_B", "_c"} {
			files["IMG_20190704_123045"+suffix+".png"], want = picture(seed), append(want, string(picture(seed)))
		}
		l.importAs("ada", pack(files))
		var got []string
		for _, post := range slices.Backward(l.postsOf("ada")) {
			got = append(got, post.Pictures[0])
			same(t, "date", post.At.Format(time.DateTime), "2019-07-04 12:30:45")
		}
		if !slices.Equal(got, want) {
			t.Error("the posts are in another order")
		}
	})
}

func TestAPictureThatIsASourceFindsItsSidecar(t *testing.T) {
	l := newLibrary(t)
	folder := tree{
		"a.png": picture(1), "a.xmp": []byte(`<rdf:RDF><rdf:Description xmlns:x="http://ns.adobe.com/xap/1.0/" x:CreateDate="1985-06-01"/></rdf:RDF>`),
	}.folder(t)
	same(t, "summary", l.importAs("ada", filepath.Join(folder, "a.png")).String(), "1 posted, 0 skipped, 0 failed.\n")
	same(t, "date", l.postsOf("ada")[0].At, time.Date(1985, 6, 1, 12, 0, 0, 0, time.UTC))

	long := strings.Repeat("海", blog.MaxCaptionLength+1)
	matched, err := filepath.Glob(filepath.Join(tree{
		"b.png": picture(2), "b.png.json": []byte(`{"title": "b.png", "photoTakenTime": {"timestamp": "1562243445"}, "description": "` + long + `"}`),
		"c.png": picture(3), "c.png.json": []byte(`{"title": "c.png", "photoTakenTime": {"timestamp": "1562243445"}, "trashed": true}`),
	}.folder(t), "*"))
	testenv.Check(t, err)
	same(t, "skipped", reasons(l.importAs("ada", matched...).Skipped), map[string]string{"b.png": "the end of a caption that is too long", "c.png": "in the trash"})
	same(t, "caption", l.postsOf("ada")[0].Caption, long[2*len("海"):]+"…")
}

func TestAPostOfTheFirstReleaseIsRecognisedAtAnotherDate(t *testing.T) {
	const (
		pixel = "GIF89a\x01\x00\x01\x00\x80\x00\x00\xff\x00\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
		// Release 5e20be1 gave it this id for ada, dated 2024 by its file.
		released = "3aca6000-d7c3-11ee-8f8d-8d669efc33f8"
	)
	l := newLibrary(t)
	id, err := blog.ParsePostID(released)
	testenv.Check(t, err)
	post, files := testenv.StoredPost("ada", id, "", []byte(pixel))
	testenv.Check(t, l.Store.AddPost(t.Context(), post, files))
	summary := l.importAs("ada", saved(t, "IMG_20190704_123045.gif", []byte(pixel)))
	same(t, "skipped", reasons(summary.Skipped), map[string]string{"IMG_20190704_123045.gif": "already posted"})
}
