package importer_test

import (
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

func (l *library) undoAs(login blog.Login, sources ...string) *importer.Summary {
	l.t.Helper()
	undoing := *l
	undoing.config.Undo = true
	return undoing.importAs(login, sources...)
}

func TestAnUndoneImportCanBeMadeAgainAndAgain(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		l := libraryOn(t, apptest.Serve(t, apptest.Alone(s), app.Options{Gateway: true}))
		source := tree{"a.png": picture(1), "copy.png": picture(1), "b.png": picture(2), "notes.txt": nil, "empty.jpg": nil}.folder(t)
		l.ada.Upload(picture(1)).Post()
		l.importAs("ada", saved(t, "other.png", picture(3)))
		for range 3 {
			same(t, "posted", l.importAs("ada", source).Posted, 2)
			same(t, "posted again", l.importAs("ada", source).Posted, 0)
			l.config.DryRun = true
			same(t, "dry run", l.undoAs("ada", source).String(), "Dry run: nothing is changed.\n2 deleted, 0 skipped, 0 failed.\n")
			l.config.DryRun = false
			l.wantPictures(1, 1, 2, 3)
			same(t, "undo", l.undoAs("ada", source).String(), "2 deleted, 0 skipped, 0 failed.\n")
			same(t, "undone again", l.undoAs("ada", source).Deleted, 0)
			l.wantPictures(1, 3)
		}
	})
}

func TestAPostDeletedByHandStaysDeletedAfterAnUndo(t *testing.T) {
	l, source := newLibrary(t), tree{"a.png": picture(1), "b.png": picture(2)}.zip(t)
	l.importAs("ada", source)
	l.ada.Do("DELETE", l.Get("/users/ada/posts").Posts()[0].Path()).Want(204)
	same(t, "deleted", l.undoAs("ada", source).Deleted, 1)
	l.importAs("ada", source)
	l.wantPictures(1)
}

func TestAnArchiveThatWasImportedLooseIsRecognisedAndUndone(t *testing.T) {
	eachPacking(t, func(t *testing.T, pack func(tree) string) {
		l := newLibrary(t)
		l.importAs("ada", pack(tree{"a.png": picture(1), "b.png": picture(2), "private.png": picture(3)}))
		archive := pack(tree{
			"content/posts_1.json": []byte(`[{"title": "Both", "creation_timestamp": 1562243445, "media": [{"uri": "a"}, {"uri": "film"}, {"uri": "b"}]}]`),
			"a":                    picture(1), "b": picture(2), "film": []byte("\x00\x00\x00\x18ftypmp42"), "messages/inbox/bob_1/photos/1.png": picture(3),
		})
		same(t, "posted twice", l.importAs("ada", archive).Posted, 0)
		same(t, "deleted", l.undoAs("ada", archive).Deleted, 3)
		same(t, "skipped", l.importAs("ada", archive).SkippedByKind(), []importer.Kind{{Reason: noFFmpeg, Count: 1}, {Reason: "sent in a direct message", Count: 1}})
		l.wantPictures(1, 2)
		same(t, "deleted again", l.undoAs("ada", archive).Deleted, 1)
	})
}

func TestUndoingAnExportSparesItsOriginals(t *testing.T) {
	l := newLibrary(t)
	l.SignUp("bob")
	l.ada.Upload(picture(1)).Post()
	exported := exportOf(t, l.ada, "").zip(t)
	l.importAs("bob", exported)
	same(t, "deleted at home", l.undoAs("ada", exported).Deleted, 0)
	same(t, "deleted for bob", l.undoAs("bob", exported).Deleted, 1)
	same(t, "posted for bob again", l.importAs("bob", exported).Posted, 1)
	l.wantPictures(1)

	away := newLibrary(t)
	away.importAs("ada", exported)
	same(t, "deleted on another site", away.undoAs("ada", exported).Deleted, 1)
}
