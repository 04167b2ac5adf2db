package importer_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
	"github.com/img2web/img2web/internal/transfer/importer"
)

func TestAPostGetsItsFirstBelievableDate(t *testing.T) {
	now, fileTime := time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC), time.Date(2020, 2, 3, 4, 5, 6, 0, time.UTC)
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		l := libraryOn(t, apptest.Serve(t, apptest.Alone(s), app.Options{Gateway: true}))
		l.config.Now = func() time.Time { return now }
		for i, test := range []struct {
			name           string
			data           []byte
			modified, want time.Time
		}{
			{"taken", photoTakenAt(t, "2011:07:08 09:10:11"), fileTime, time.Date(2011, 7, 8, 9, 10, 11, 0, time.UTC)},
			{"taken before 1970", photoTakenAt(t, "1955:07:08 09:10:11"), fileTime, time.Date(1955, 7, 8, 9, 10, 11, 0, time.UTC)},
			{"taken in the future", photoTakenAt(t, "2025:06:01 12:00:01"), fileTime, fileTime},
			{"taken before photography", photoTakenAt(t, "1200:01:01 00:00:00"), fileTime, fileTime},
			{"no EXIF", picture(1), fileTime, fileTime},
			{"modified in the future", picture(1), now.Add(time.Hour), now.Add(-time.Millisecond)},
			{"modified at the epoch", picture(1), time.Unix(0, 0), now.Add(-time.Millisecond)},
		} {
			login, path := fmt.Sprint("user", i), saved(t, "photo", test.data)
			l.SignUp(login)
			testenv.Check(t, os.Chtimes(path, test.modified, test.modified))
			l.importAs(blog.Login(login), path)
			same(t, test.name, l.postsOf(login)[0].At, test.want)
		}
	})
}

// watchedPosts counts decodes, and fails inserts on demand.
type watchedPosts struct {
	*post.Service
	decodes   atomic.Int64
	insertErr error
}

func (w *watchedPosts) Prepare(ctx context.Context, author blog.Login, draft post.Draft) (*post.Prepared, error) {
	w.decodes.Add(1)
	return w.Service.Prepare(ctx, author, draft)
}

func (w *watchedPosts) Insert(ctx context.Context, made *blog.Post, files []blog.File) error {
	if w.insertErr != nil {
		return w.insertErr
	}
	return w.Service.Insert(ctx, made, files)
}

func TestASecondRunDecodesNothingAndRevivesNothing(t *testing.T) {
	l := newLibrary(t)
	folder := tree{"a.png": picture(1), "b.png": picture(2), "copy of a.png": picture(1)}.folder(t)
	first := l.importAs("ada", folder)
	if first.Posted != 2 || len(first.Skipped) != 1 || !strings.HasPrefix(first.Skipped[0].Reason, "the same as "+folder) {
		t.Errorf("first run:\n%s", first)
	}
	l.ada.Do("DELETE", "/posts/ada/"+l.idOf(2)).Want(204)
	before := l.postsOf("ada")

	for _, name := range []string{"a.png", "b.png"} {
		testenv.Check(t, os.Chtimes(filepath.Join(folder, name), time.Time{}, time.Now().AddDate(-1, 0, 0)))
	}
	watched := &watchedPosts{Service: l.Posts}
	l.config.Posts = watched
	second := l.importAs("ada", folder)
	same(t, "skipped", reasons(second.Skipped), map[string]string{
		"a.png": "already posted", "b.png": "posted and then deleted, so it stays deleted", "copy of a.png": "already posted",
	})
	same(t, "decodes", watched.decodes.Load(), 0)
	same(t, "posts", l.postsOf("ada"), before)
}

func TestTwoAuthorsOfOnePictureGetDifferentIDs(t *testing.T) {
	l, path := newLibrary(t), saved(t, "a.png", picture(1))
	l.SignUp("bob")
	l.importAs("ada", path)
	l.importAs("bob", path)
	if ada, bob := l.Get("/users/ada/posts").Posts()[0], l.Get("/users/bob/posts").Posts()[0]; ada.ID == bob.ID {
		t.Errorf("both posts are %s", ada.ID)
	}
}

func numbered(count int) (files tree, seeds []int) {
	files = tree{}
	for seed := range count {
		files[fmt.Sprintf("%03d.png", seed)], seeds = picture(seed), append(seeds, seed)
	}
	return files, seeds
}

func TestAnInterruptedImportIsFinishedByTheNext(t *testing.T) {
	l := newLibrary(t)
	files, seeds := numbered(40)
	folder := files.folder(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	config := l.config
	config.Memory = 1 // One picture at a time, so most are left on any number of CPUs.
	config.Progress = func(soFar *importer.Summary) {
		if soFar.Posted == 3 {
			interrupt()
		}
	}
	first, err := importer.Run(ctx, config, "ada", []string{folder})
	if !errors.Is(err, context.Canceled) || first.NotReached == 0 || first.Failed != nil {
		t.Fatalf("got %v and:\n%s", err, first)
	}
	same(t, "posts after the interruption", len(l.postsOf("ada")), first.Posted)
	same(t, "posted by the next run", l.importAs("ada", folder).Posted, first.NotReached)
	l.wantPictures(seeds...)
}

func TestAnOutageStopsTheImportAndBlamesNoPicture(t *testing.T) {
	l := newLibrary(t)
	outage := blog.Outage("the database", errors.New("gone"))
	l.config.Posts = &watchedPosts{Service: l.Posts, insertErr: outage}
	files, _ := numbered(20)
	summary, err := importer.Run(t.Context(), l.config, "ada", []string{files.folder(t)})
	if !errors.Is(err, outage) {
		t.Errorf("got %v, want the outage", err)
	}
	same(t, "summary", summary.String(), "0 posted, 0 skipped, 0 failed, 20 not reached.\n")
}

func TestADryRunFindsDamageAndPostsNothing(t *testing.T) {
	l := newLibrary(t)
	l.config.DryRun = true
	summary := l.importAs("ada", tree{"a.png": picture(1), "cut.png": picture(2)[:300]}.folder(t))
	if !strings.HasSuffix(summary.String(), "Dry run: nothing is changed.\n1 posted, 0 skipped, 1 failed.\n") {
		t.Errorf("got:\n%s", summary)
	}
	l.wantPictures()
}

func TestOnlyAnActiveAccountGetsPosts(t *testing.T) {
	l, sources := newLibrary(t), []string{saved(t, "a.png", picture(1))}
	testenv.Check(t, l.Accounts.SetSuspended(t.Context(), blog.Operator, "ada", true))
	for login, want := range map[blog.Login]blog.Code{"ada": blog.Suspended, "nobody": blog.UnknownLogin} {
		_, err := importer.Run(t.Context(), l.config, login, sources)
		same(t, string(login), blog.CodeOf(err), want)
	}
}

func TestTheSummaryCannotCommandATerminal(t *testing.T) {
	summary := newLibrary(t).importAs("ada", tree{"\x1b[2J\n9 posted.txt": nil, "\u202egnp.txt": nil, "海.txt": nil}.zip(t)).String()
	for _, want := range []string{`\x1b[2J\n9 posted.txt": not a picture`, `\u202egnp.txt": not a picture`, "/海.txt: not a picture"} {
		if !strings.Contains(summary, want) {
			t.Errorf("no %s in:\n%s", want, summary)
		}
	}
}
