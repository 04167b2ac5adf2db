package importer_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

// exportOf returns the files of the caller's export, under a prefix.
func exportOf(t *testing.T, caller *testenv.Client, prefix string) tree {
	data := caller.Get("/export").Want(200).Body
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	testenv.Check(t, err)
	files := tree{}
	for _, entry := range archive.File {
		files[prefix+entry.Name], err = fs.ReadFile(archive, entry.Name)
		testenv.Check(t, err)
	}
	return files
}

func TestAnExportKeepsItsPostsAndSubscriptions(t *testing.T) {
	home := newLibrary(t)
	home.SignUp("bob")
	home.SignUp("eve")
	home.ada.Subscribe("bob", "eve")
	home.ada.Publish("twice")
	home.ada.Publish("twice")
	home.ada.Upload(picture(1), "image_binary_format", base64.StdEncoding.EncodeToString(picture(2)),
		"caption", "<b>海</b>\r\n\"quoted\" ", "alt", "", "alt", "the second").Post()
	home.importAs("ada", saved(t, "old.jpg", photoTakenAt(t, "1955:07:08 09:10:11")))
	want := home.postsOf("ada")
	same(t, "posts at home", len(want), 4)

	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		source := pack(exportOf(t, home.ada, "Downloads/img2web-ada/"))
		same(t, "posted at home", home.importAs("ada", source).Posted, 0)

		away := newLibrary(t)
		away.SignUp("bob")
		away.SignUp("zoe")
		away.config.DryRun = true
		dry := away.importAs("zoe", source)
		same(t, "subscriptions after a dry run", away.Get("/users/zoe/subscriptions").Logins(), "")
		away.config.DryRun = false
		summary := away.importAs("zoe", source).String()

		same(t, "summary", summary, "skipped the subscription to eve: there is no such user here\n4 posted, 1 skipped, 0 failed, 1 subscribed to.\n")
		same(t, "dry run", strings.Replace(dry.String(), "Dry run: nothing is changed.\n", "", 1), summary)
		same(t, "posts", away.postsOf("zoe"), want)
		same(t, "subscriptions", away.Get("/users/zoe/subscriptions").Logins(), "bob")
		again := away.importAs("zoe", source)
		same(t, "added by a second run", again.Posted+again.Subscribed, 0)
	})
}

func TestAPostIsRecognisedAfterAChainOfExports(t *testing.T) {
	l, original := newLibrary(t), saved(t, "a.png", picture(1))
	bob := l.SignUp("bob")
	l.ada.Publish("by hand")
	l.importAs("ada", original)
	same(t, "ada's export, for bob", l.importAs("bob", exportOf(t, l.ada, "").zip(t)).Posted, 2)
	same(t, "bob's export, for ada", l.importAs("ada", exportOf(t, bob, "").zip(t)).Posted, 0)
	same(t, "the original, for bob", l.importAs("bob", original).Posted, 0)
}

func TestAChangedExportLosesOnlyWhatIsBroken(t *testing.T) {
	home := newLibrary(t)
	for seed := range 4 {
		home.ada.Upload(picture(seed)).Post()
	}
	files := exportOf(t, home.ada, "")
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, "pictures/originals/") })
	names := slices.Sorted(maps.Keys(files)) // the account, the page, four pictures, and their posts
	pictures, posts := names[2:6], names[6:]
	kept := files[pictures[3]]
	delete(files, pictures[0])
	files[posts[1]] = []byte(`{"id": `)
	files["outside.png"] = picture(9)
	files[posts[2]] = bytes.ReplaceAll(files[posts[2]], []byte(pictures[2]), []byte("pictures/../outside.png"))
	files[posts[3]] = append([]byte("\ufeff"), bytes.ReplaceAll(files[posts[3]], []byte("\n"), []byte("\r\n"))...)

	away := newLibrary(t)
	summary := away.importAs("ada", files.folder(t))
	same(t, "failed", reasons(summary.Failed), map[string]string{
		posts[0][len("posts/"):]: `its picture "` + pictures[0] + `" is not a readable file of the export`,
		posts[1][len("posts/"):]: "not an export's post: unexpected end of JSON input",
		posts[2][len("posts/"):]: `its picture "pictures/../outside.png" is not a readable file of the export`,
	})
	same(t, "skipped", reasons(summary.Skipped), map[string]string{
		pictures[1][len("pictures/"):]: "no post of its export names it",
		pictures[2][len("pictures/"):]: "no post of its export names it",
	})
	same(t, "posted", summary.Posted, 2)
	if !slices.ContainsFunc(away.postsOf("ada"), func(post shown) bool { return post.Pictures[0] == string(kept) }) {
		t.Error("the post that Notepad saved is missing")
	}
}

func TestAPrivateExportStaysPrivateAndKeepsItsBlocksAndMutes(t *testing.T) {
	home, away := newLibrary(t), newLibrary(t)
	for _, login := range []string{"bob", "eve"} {
		home.SignUp(login)
		away.SignUp(login)
	}
	home.ada.Publish("for friends")
	home.ada.Do("PUT", "/blocks/eve").Want(204)
	home.ada.Do("PUT", "/mutes/bob").Want(204)
	home.ada.Do("PATCH", "/users/ada", "private", "true").Want(200)
	source := exportOf(t, home.ada, "").zip(t)

	if _, err := importer.Run(t.Context(), away.config, "ada", []string{source}); err == nil || !strings.Contains(err.Error(), "make it private first") {
		t.Errorf("got %v", err)
	}
	away.wantPictures()
	away.ada.Do("PATCH", "/users/ada", "private", "true").Want(200)
	same(t, "summary", away.importAs("ada", source).String(), "1 posted, 0 skipped, 0 failed.\n")
	same(t, "blocks", away.ada.Get("/blocks").Logins(), "eve")
	same(t, "mutes", away.ada.Get("/mutes").Logins(), "bob")
}

func TestAnExportsDeletedPostsAreCalledDeleted(t *testing.T) {
	l := newLibrary(t)
	l.ada.Publish("kept")
	gone := l.ada.Publish("gone")
	exported := exportOf(t, l.ada, "").zip(t)
	l.ada.Do("DELETE", gone.Path()).Want(204)
	same(t, "skipped", l.importAs("ada", exported).SkippedByKind(), []importer.Kind{
		{Reason: "already posted", Count: 1}, {Reason: "posted and then deleted, so it stays deleted", Count: 1},
	})
}
