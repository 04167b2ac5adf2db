package importer_test

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// sharedPath is in a folder beside the checkout, without which the test is skipped.
func sharedPath(t *testing.T, elements ...string) string {
	path := testenv.Path(append([]string{"..", "shared"}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

// makeArchives returns a folder for each layout and seed.
func makeArchives(t *testing.T, seeds int) []string {
	const script = `
import sys, pathlib, make
for maker, variants in ((make.instagram, make.LAYOUTS), (make.takeout, make.KINDS)):
    for variant in variants:
        for seed in range(1, int(sys.argv[2]) + 1):
            maker(pathlib.Path(sys.argv[1]) / f"{maker.__name__}-{variant}-{seed}", variant, seed)`
	maker, folder := sharedPath(t, "archives"), t.TempDir()
	// Debian's Pillow is for the system's Python, which may not be the first.
	for python := range strings.SplitSeq("python3:/usr/bin/python3", ":") {
		if exec.CommandContext(t.Context(), python, "-c", "import PIL").Run() != nil {
			continue
		}
		command := exec.CommandContext(t.Context(), python, "-B", "-c", script, folder, fmt.Sprint(seeds))
		command.Dir = maker
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		made, err := filepath.Glob(filepath.Join(folder, "*"))
		testenv.Check(t, err)
		return made
	}
	testenv.Tool(t, "python3-pil")
	return nil
}

type samplePost struct {
	Time     time.Time
	Caption  string
	Pictures []string
}

type sampleArchive struct {
	Sources   []string
	Posts     []samplePost
	LeftOut   []struct{ Path, Colour string } `json:"left_out"`
	MayRefuse bool                            `json:"may_refuse"`
}

func readSample(t *testing.T, folder string) (sample sampleArchive) {
	testenv.Check(t, json.Unmarshal(testenv.ReadFile(t, filepath.Join(folder, "expected.json")), &sample))
	for i, name := range sample.Sources {
		sample.Sources[i] = filepath.Join(folder, name)
	}
	return sample
}

func (l *library) decode(picture string) image.Image {
	decoded, _, err := image.Decode(strings.NewReader(picture))
	testenv.Check(l.t, err)
	return decoded
}

// colouredPosts knows each picture by its colour, whose channels are multiples of 51.
func (l *library) colouredPosts(login string) (posts []samplePost) {
	nearest := func(channel uint32) uint32 { return (channel>>8 + 25) / 51 * 51 }
	for _, post := range l.postsOf(login) {
		coloured := samplePost{Time: post.At, Caption: post.Caption}
		for _, picture := range post.Pictures {
			r, g, b, _ := l.decode(picture).At(8, 8).RGBA()
			coloured.Pictures = append(coloured.Pictures, fmt.Sprintf("#%02x%02x%02x", nearest(r), nearest(g), nearest(b)))
		}
		posts = append(posts, coloured)
	}
	return posts
}

func TestEachSampleArchiveGivesExactlyItsPosts(t *testing.T) {
	site := newLibrary(t)
	for _, folder := range makeArchives(t, 3) {
		name := filepath.Base(folder)
		site.SignUp(name)
		t.Run(name, func(t *testing.T) {
			l, login, sample := site.within(t), blog.Login(name), readSample(t, folder)
			summary := l.importAs(login, sample.Sources...)
			if sample.MayRefuse {
				if summary.Posted != 0 || len(summary.Failed) != 1 || !strings.Contains(summary.Failed[0].Reason, "ask Instagram for one in JSON") {
					t.Errorf("got:\n%s", summary)
				}
				return
			}
			if strings.HasPrefix(name, "takeout") {
				same(t, "public while a photo lacks its sidecar", len(l.postsOf(name)), len(sample.Posts)-1)
			}
			testenv.Check(t, l.Imports.Publish(t.Context(), login, blog.ID{}, blog.Public))
			same(t, "posts", l.colouredPosts(name), sample.Posts)
			same(t, "failed", summary.Failed, nil)
			for _, file := range sample.LeftOut {
				if !strings.Contains(summary.String(), file.Path+": ") {
					t.Errorf("want %s in:\n%s", file.Path, summary)
				}
			}
			same(t, "posted by a second run", l.importAs(login, sample.Sources...).Posted, 0)
			same(t, "deleted", l.undoAs(login, sample.Sources...).Deleted, len(sample.Posts))
			same(t, "posts after the undo", l.postsOf(name), nil)
			l.importAs(login, sample.Sources...)
			testenv.Check(t, l.Imports.Publish(t.Context(), login, blog.ID{}, blog.Public))
			same(t, "posts of a third run", l.colouredPosts(name), sample.Posts)
		})
	}
}

func TestOnePartOfAnArchivePublishesNothingPrivate(t *testing.T) {
	l, users := newLibrary(t), 0
	for _, folder := range makeArchives(t, 1) {
		sample := readSample(t, folder)
		for i := 0; i < len(sample.Sources) && len(sample.Sources) > 1; i++ {
			users++
			login := l.SignUp(fmt.Sprint("user", users)).Login
			l.importAs(blog.Login(login), sample.Sources[i])
			posted := fmt.Sprint(l.colouredPosts(login))
			for _, file := range sample.LeftOut {
				// Nothing tells that a photo has an edit in another part.
				if strings.Contains(posted, file.Colour) && !strings.Contains(file.Path, "IMG_0003") {
					t.Errorf("%s published %s", sample.Sources[i], file.Path)
				}
			}
		}
	}
}
