package layout

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/internal/blog"
)

// tree maps paths to content. The first element of a path is its source.
type tree map[string]string

func (t tree) files() (files []*File) {
	sources := map[string]int{}
	for i, name := range slices.Sorted(maps.Keys(t)) {
		source, _, _ := strings.Cut(name, "/")
		if sources[source] == 0 {
			sources[source] = len(sources) + 1
		}
		files = append(files, &File{ID: i, Source: sources[source], Path: name, Size: int64(len(t[name])), Read: func(int) ([]byte, error) {
			return []byte(t[name]), nil
		}, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(t[name])), nil }})
	}
	return files
}

func (t tree) under(prefix string) tree {
	moved := tree{}
	for name, content := range t {
		moved[prefix+name] = content
	}
	return moved
}

// want checks the entries, which are named by their files without the prefix. A post is "CAPTION@SECONDS".
func (t tree) want(test *testing.T, prefix string, want map[string]any) {
	test.Helper()
	got := map[string]any{}
	for _, entry := range Arrange(t.under(prefix).files()) {
		var names []string
		for _, file := range entry.Files {
			names = append(names, strings.TrimPrefix(file.Path, prefix))
		}
		name := strings.Join(names, "+")
		switch reason, skipped := errors.AsType[Skip](entry.Err); {
		case skipped:
			got[name] = reason
		case entry.Err != nil:
			got[name], _, _ = strings.Cut(entry.Err.Error(), ",")
		case entry.Doubt != "":
			got[name] = entry.Doubt
		default:
			post := fmt.Sprintf("%s@%d", entry.Caption, max(0, entry.At.Unix()))
			if entry.Visibility != blog.Public {
				post += " for " + entry.Visibility.String()
			}
			if entry.Cover.IsCovered() {
				post += " under " + strconv.Quote(entry.Cover.Warning)
			}
			got[name] = post
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		test.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOrdinaryFoldersAreNotTakenForArchives(t *testing.T) {
	tree{"DCIM/a.JPG": "", "PRIVATE/M4ROOT/MEDIAPRO.XML": ""}.want(t, "card/", map[string]any{"DCIM/a.JPG": "@0", "PRIVATE/M4ROOT/MEDIAPRO.XML": "@0"})
	tree{"Trash/a.jpg": "", "messages/b.jpg": "", "Takeout/pizza.jpg": "", "stories/c.jpg": ""}.want(t, "pictures/", map[string]any{
		"Trash/a.jpg": "@0", "messages/b.jpg": "@0", "Takeout/pizza.jpg": "@0", "stories/c.jpg": "@0",
	})
	tree{"media.json": `{"photos": []}`, "d.jpg": "", "d.jpg.json": `{"camera": 1}`, "e.JPG": "", "E.XMP": "", "f.xmp": ""}.want(t, "my export/", map[string]any{
		"media.json": "@0", "d.jpg": "@0", "d.jpg.json": "@0", "e.JPG": "@0", "f.xmp": skipLoneSidecar,
	})
}

func TestAnExportInAnUnknownLayoutIsInDoubt(t *testing.T) {
	for service, names := range map[string][]string{
		"Twitter":             {"data/tweets.js", "data/a.jpg"},
		"Twitter's next part": {"data/direct_messages_media/a.jpg"},
		"Facebook":            {"your_facebook_activity/posts/media/a.jpg"},
		"Snapchat":            {"json/Chat_History.json", "memories/a.jpg"},
		"Telegram":            {"result.json", "photos/a.jpg"},
		"WhatsApp":            {"WhatsApp Chat with Mum.txt", "IMG-20240101-WA0001.jpg"},
		"Flickr":              {"photo_1.json", "photo_2.json", "photo_3.json", "a_1_o.jpg"},
		"another":             {"data.json", "Private/a.jpg", "b.jpg"},
	} {
		files, want := tree{"plain/a.jpg": "", "x-2.zip/a.jpg": ""}, map[string]any{"plain/a.jpg": "@0", "x-2.zip/a.jpg": doubtUnknownLayout}
		for _, name := range names {
			files["x.zip/"+name], want["x.zip/"+name] = "{}", doubtUnknownLayout
		}
		t.Run(service, func(t *testing.T) { files.want(t, "", want) })
	}
}

// FuzzArrange puts any name and text beside private pictures, which must stay private.
func FuzzArrange(f *testing.F) {
	f.Add("a-edited(1).jpg", sidecarOf("a.jpg", 1, ""))
	f.Add(strings.Repeat("é", 46)+"(2).json", `[{"media": [{"uri": "media/posts/1.jpg", "title": "\u00c3"}]}]`)
	f.Add("media.json", `{"photos": [{"path": "a.jpg", "taken_at": "2019-01-01T00:00:00"}]}`)
	f.Add("Photo Details-1.csv", "imgName;hidden;deleted;originalCreationDate\na.jpg;no;no;Saturday June 4,2022 12:11 PM GMT")
	f.Add("avatar.png", `{"orderedItems": [{"type": "Create", "object": {"to": ["as:Public"], "content": "<p><a href=\"https://a/@b\">@b</a>",
		"attachment": [{"url": "/media_attachments/files/a"}]}}]}`)
	f.Fuzz(func(t *testing.T, name, text string) {
		name = path.Base(path.Clean("/" + name))
		const year = "t.zip/Takeout/Google Photos/Photos from 2019/"
		files := tree{
			year + name: text, year + "a.jpg": "a", year + "a.jpg.json": text,
			"t.zip/Takeout/Google Photos/Trash/\x00": "b", "t.zip/Takeout/Drive/\x00": "c",
			"i.zip/" + name: text, "i.zip/content/posts_1.json": text, "i.zip/content/stories.json": text, "i.zip/media.json": text,
			"i.zip/content/recently_deleted_content.json": `{"uri": "\u0000"}`, "i.zip/\x00": "d",
			"m.zip/outbox.json": text, "m.zip/" + name: text, "m.zip/media_attachments/files/a": "e",
			"c.zip/Photo Details.csv": text, "c.zip/" + name: text, "c.zip/a.jpg": "f", "c.zip/Recently Deleted/\x00": "g",
		}
		for _, entry := range Arrange(files.files()) {
			if len(entry.Files) == 0 {
				t.Fatalf("no file in %+v", entry)
			}
			for _, file := range entry.Files {
				if entry.Err == nil && path.Base(file.Path) == "\x00" && name != "\x00" {
					t.Errorf("%q is published", file.Path)
				}
			}
		}
	})
}
