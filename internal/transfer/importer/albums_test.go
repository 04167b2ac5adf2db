package importer_test

import (
	"fmt"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// albumsOf names each of a user's albums that the caller sees, with its number of posts.
func albumsOf(caller *testenv.Client, login string) map[string]int {
	var albums []struct{ ID, Title string }
	caller.Get("/users/" + login + "/albums").Want(200).Decode(&albums)
	sizes := map[string]int{}
	for _, album := range albums {
		sizes[album.Title] += len(caller.Get("/albums/" + login + "/" + album.ID + "/posts").Posts())
	}
	return sizes
}

func TestATakeoutFillsAlbumsThatOthersSeeOnlyWithTheirPosts(t *testing.T) {
	files := tree{}
	add := func(folder, name string, seed int) {
		files["Takeout/Google Photos/"+folder+"/"+name] = picture(seed)
		files["Takeout/Google Photos/"+folder+"/"+name+".json"] = fmt.Appendf(nil, `{"title": %q, "photoTakenTime": {"timestamp": "%d"}}`, name, 1_560_000_000+seed)
	}
	for seed, name := range []string{"a.png", "b.png", "c.png"} {
		add("Photos from 2019", name, seed)
	}
	files["Takeout/Google Photos/Photos from 2019/b-edited.png"] = picture(9)
	add("Rome_ 2019", "a.png", 0)
	add("Rome_ 2019", "b.png", 1)
	add("Best", "a.png", 0)
	files["Takeout/Google Photos/Rome_ 2019/metadata.json"] = []byte(`{"title": "Rome: 2019"}`)
	files["Takeout/Google Photos/Best/Metadaten.json"] = []byte(`{"albumData": {"title": "Best"}}`)
	want := map[string]int{"Rome: 2019": 2, "Best": 1}

	l := newLibrary(t)
	l.config.Visibility = blog.OnlyMe
	same(t, "posted", l.importAs("ada", files.zip(t)).Posted, 3)
	l.importAs("ada", files.zip(t))
	same(t, "her albums", albumsOf(l.ada, "ada"), want)
	same(t, "as a stranger sees them", albumsOf(l.Client, "ada"), map[string]int{})

	away := newLibrary(t)
	away.importAs("ada", exportOf(t, l.ada, "").zip(t))
	same(t, "after an export and an import", albumsOf(away.ada, "ada"), want)

	open := newLibrary(t)
	open.importAs("ada", files.zip(t))
	same(t, "as a stranger sees a public import's", albumsOf(open.Client, "ada"), want)
}
