package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

func libraryWithClips(t *testing.T) *library {
	return libraryOn(t, apptest.Embedded(t, app.Options{Gateway: true, Clips: testenv.Clips(t)}))
}

// kinds has a line for each of a user's posts, newest first: its date, its caption, and what each item is.
func (l *library) kinds(login string) (lines []string) {
	for _, post := range l.Get("/users/" + login + "/posts").Posts() {
		words := []string{post.PostedAt.Format(time.DateOnly), post.Caption + ":"}
		for _, image := range post.Images {
			switch {
			case image.Video.Live:
				words = append(words, "live")
			case image.Video.URL != "":
				words = append(words, "clip")
			default:
				words = append(words, "still")
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func TestImportsBringClipsAndLivePhotosWithTheirDates(t *testing.T) {
	film := testenv.Clip(t, "mov", testenv.H264+" -metadata creation_time=2021-05-06T07:08:09Z")
	another := func(n byte) []byte { return append(slices.Clip(film), 0, 0, 0, 9, 'f', 'r', 'e', 'e', n) }
	sidecar := func(title string, at int, more string) []byte {
		return fmt.Appendf(nil, `{"title": %q, "photoTakenTime": {"timestamp": "%d"}%s}`, title, at, more)
	}
	const year, part = "Takeout/Google Photos/Photos from 2020/", "iCloud Photos Part 1 of 1/Photos/"
	for name, test := range map[string]struct {
		files   tree
		want    []string
		skipped map[string]string
	}{
		"folder": {
			tree{
				"film.MOV": film, "IMG_1.JPG": photoTakenAt(t, "2020:01:02 03:04:05"), "img_1.mov": film, "cut.mp4": film[:len(film)/2],
				"motion.jpg": append(photoTakenAt(t, "2019:01:02 03:04:05"), film...), "IMG_2.jpg": photoTakenAt(t, "2018:01:02 03:04:05"), "IMG_2.mov": film[:100],
			},
			[]string{"2021-05-06 : clip", "2020-01-02 : live", "2019-01-02 : live", "2018-01-02 : still"},
			map[string]string{"cut.mp4": "the clip is cut short; save a fresh copy and upload that", "IMG_2.mov": "the clip of a Live Photo, which is damaged or too long"},
		},
		"Instagram": {
			tree{
				"content/posts_1.json": []byte(`[{"title": "Both", "creation_timestamp": 1500000000, "media": [{"uri": "a.png"}, {"uri": "cut.mp4"}, {"uri": "b.mp4"}]}]`),
				"content/reels.json":   []byte(`{"ig_reels_media": [{"media": [{"uri": "reel.mp4", "title": "Reel", "creation_timestamp": 1600000000}]}]}`),
				"a.png":                testenv.Picture(1), "cut.mp4": film[:100], "b.mp4": film, "reel.mp4": another(1), "media/stories/202001/s.mp4": another(2),
			},
			[]string{"2020-09-13 Reel: clip", "2017-07-14 Both: still clip"},
			map[string]string{"cut.mp4": "the clip is cut short; save a fresh copy and upload that", "s.mp4": "a story"},
		},
		"Takeout": {
			tree{
				year + "v.mp4": film, year + "v.mp4.json": sidecar("v.mp4", 1600000000, `, "description": "Film"`),
				year + "p.MP.jpg": testenv.Picture(1), year + "p.MP": film, year + "p.MP.jpg.json": sidecar("p.MP.jpg", 1500000000, ""),
				year + "t.jpg": testenv.Picture(2), year + "t.mp4": another(1), year + "t.jpg.json": sidecar("t.jpg", 1400000000, `, "trashed": true`),
			},
			[]string{"2020-09-13 Film: clip", "2017-07-14 : live"},
			map[string]string{"t.jpg": "in the trash", "t.mp4": "in the trash"},
		},
		"iCloud": {
			tree{
				part + "Photo Details.csv": []byte("imgName,hidden,deleted,originalCreationDate\nV.MOV,no,no,\"Sunday September 13,2020 1:02 PM GMT\"\n" +
					"L.JPG,no,no,\"Friday July 14,2017 1:02 PM GMT\"\nH.JPG,yes,no,\nH.MOV,no,no,\n"),
				part + "V.MOV": film, part + "L.JPG": testenv.Picture(1), part + "L.MOV": film, part + "H.JPG": testenv.Picture(2), part + "H.MOV": another(1),
			},
			[]string{"2020-09-13 : clip", "2017-07-14 : live"},
			map[string]string{"H.JPG": "hidden", "H.MOV": "hidden"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, archive := libraryWithClips(t), test.files.tgz(t)
			summary := l.importAs("ada", archive)
			same(t, "posts", l.kinds("ada"), test.want)
			same(t, "skipped", reasons(summary.Skipped), test.skipped)
			same(t, "failed", summary.Failed, nil)
			same(t, "posted by a second run", l.importAs("ada", archive).Posted, 0)
			if name == "folder" {
				l.SignUp("bob")
				same(t, "left out of an export's import", l.importAs("bob", saved(t, "export.zip", l.ada.Get("/export").Want(200).Body)).Skipped, nil)
				same(t, "posts from the export", l.kinds("bob"), test.want)
				live := l.ada.Get("/users/ada/posts").Posts()[1].Images[0]
				same(t, "a Live Photo's own clip", l.ada.Get(live.URL+"/motion").Want(200).Body, film)
			}
			same(t, "undone", l.undoAs("ada", archive).Deleted, len(test.want))
		})
	}
}
