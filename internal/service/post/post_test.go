package post_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var ada = blog.User{Login: "ada", Standing: blog.Active}

func draft(caption, key string) post.Draft {
	return post.Draft{Caption: caption, Uploads: [][]byte{testenv.Picture(0)}, IdempotencyKey: key}
}

func create(t *testing.T, s *app.Site, draft post.Draft) *blog.Post {
	t.Helper()
	made, err := s.Posts.Create(t.Context(), "ada", draft)
	testenv.Check(t, err)
	return made
}

func TestARetryFindsItsPostThoughTheKeysWereLost(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, database store.Store) {
		before, backdated := apptest.Services(t, database, app.Options{}, "ada"), draft("old", "b")
		backdated.PostedAt = time.Date(1969, 7, 20, 20, 17, 0, 0, time.UTC)
		drafts := []post.Draft{draft("first", "a"), backdated, draft("deleted", "c")}
		var ids []blog.PostID
		for _, sent := range drafts {
			ids = append(ids, create(t, before, sent).ID)
		}
		testenv.Check(t, before.Posts.Delete(t.Context(), ada, "ada", ids[2]))
		const later = 10
		for range later {
			create(t, before, draft("later", ""))
		}

		restarted := func() *app.Site { return apptest.Services(t, database, app.Options{}) }
		for i, sent := range drafts {
			if again := create(t, restarted(), sent); again.ID != ids[i] {
				t.Errorf("the retry of %q made another post", sent.Caption)
			}
			sent.Caption += " with a typo fixed"
			_, err := restarted().Posts.Create(t.Context(), "ada", sent)
			if used, _ := errors.AsType[post.KeyUsedError](err); blog.CodeOf(err) != blog.IdempotencyConflict || used.Post != ids[i] {
				t.Errorf("other content got %v, want a conflict that names the post", err)
			}
		}
		if usage, err := restarted().Posts.Usage(t.Context(), ada, "ada"); usage.Posts != later+2 || err != nil {
			t.Errorf("she has %d posts, want %d (%v)", usage.Posts, later+2, err)
		}
	})
}

// overlappingStore holds each post back until all of them have arrived.
type overlappingStore struct {
	store.Store
	arrivals *sync.WaitGroup
}

func (s overlappingStore) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	s.arrivals.Done()
	s.arrivals.Wait()
	return s.Store.AddPost(ctx, post, files)
}

func TestOverlappingRetriesCountAsOnePost(t *testing.T) {
	const attempts = 3
	var arrivals sync.WaitGroup
	arrivals.Add(attempts)
	s := apptest.Services(t, overlappingStore{testenv.OpenSQLite(t, t.TempDir()), &arrivals}, app.Options{}, "ada")
	var senders errgroup.Group
	for range attempts {
		senders.Go(func() error {
			_, err := s.Posts.Create(t.Context(), "ada", draft("", "key"))
			return err
		})
	}
	testenv.Check(t, senders.Wait())
	admin := ada
	admin.Role = blog.Admin
	if summary, err := s.Stats.Summary(t.Context(), admin, stats.Period{}); summary.Posts != 1 || err != nil {
		t.Errorf("counted %d posts, want 1 (%v)", summary.Posts, err)
	}
}

func TestAQuotaStopsPostsAndImportsUntilThereIsRoom(t *testing.T) {
	database := testenv.OpenSQLite(t, t.TempDir())
	size := int64(create(t, apptest.Services(t, database, app.Options{}, "ada"), draft("", "")).Bytes())
	s, ctx := apptest.Services(t, database, app.Options{Quota: 3 * size}), t.Context()
	second := create(t, s, draft("", ""))
	create(t, s, draft("", "last"))
	_, err := s.Posts.Create(ctx, "ada", draft("", ""))
	testenv.WantCode(t, "a fourth post", err, blog.QuotaExceeded)
	imported, files := testenv.StoredPost("ada", blog.NewPostID(time.Now()), "", []byte("x"))
	testenv.WantCode(t, "an import", s.Posts.Insert(ctx, imported, files), blog.QuotaExceeded)
	create(t, s, draft("", "last")) // A retry adds nothing.

	testenv.Check(t, s.Posts.Delete(ctx, ada, "ada", second.ID))
	create(t, s, draft("", ""))
	want := post.Usage{Amount: blog.Amount{Posts: 3, Bytes: 3 * size}, Quota: 3 * size}
	if usage, err := s.Posts.Usage(ctx, ada, "ada"); usage.Amount != want.Amount || usage.Quota != want.Quota || err != nil {
		t.Errorf("got %+v, %v, want %+v", usage, err, want)
	}
}

func TestPostedAtIsInThePast(t *testing.T) {
	s := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, "ada")
	for at, refusal := range map[time.Time]blog.Code{
		time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC): "", time.Now().Add(time.Minute): blog.InvalidParameter, time.Date(1500, 1, 1, 0, 0, 0, 0, time.UTC): blog.InvalidParameter,
	} {
		sent := draft("", "")
		sent.PostedAt = at
		made, err := s.Posts.Create(t.Context(), "ada", sent)
		if testenv.WantCode(t, at.String(), err, refusal); err == nil && !made.ID.Time().Equal(at) {
			t.Errorf("the post is dated %v, want %v", made.ID.Time(), at)
		}
	}
}

func TestASignatureOpensOnePostForAWeekWhileItsAuthorIsInStanding(t *testing.T) {
	now := time.Date(2026, 3, 1, 23, 59, 0, 0, time.UTC)
	options := app.Options{MembersOnly: true, Now: func() time.Time { return now }}
	s, ctx := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), options, "ada"), t.Context()
	signed, other := create(t, s, draft("", "")), create(t, s, draft("", ""))
	signer, err := s.Posts.Signer(ctx, testenv.StoredUser("ada"))
	testenv.Check(t, err)
	signature := strings.TrimPrefix(signer.QueryFor(signed.Ref()), "?signature=")
	try := func(what, signature string, id blog.PostID, want blog.Code) {
		t.Helper()
		_, err := s.Posts.GetSigned(ctx, signature, "ada", id)
		testenv.WantCode(t, what, err, want)
	}
	try("another post", signature, other.ID, blog.NotFound)
	try("a later expiry", "9"+signature, signed.ID, blog.NotFound)
	testenv.Check(t, s.Accounts.SetSuspended(ctx, blog.Operator, "ada", true))
	try("a suspended author", signature, signed.ID, blog.NotFound)
	testenv.Check(t, s.Accounts.SetSuspended(ctx, blog.Operator, "ada", false))
	now = now.AddDate(0, 0, 7)
	try("after seven days", signature, signed.ID, "")
	now = now.AddDate(0, 0, 1)
	try("after eight", signature, signed.ID, blog.NotFound)
}

func TestAnAdminRemovesASuspendedUsersPost(t *testing.T) {
	s, ctx := apptest.Services(t, testenv.OpenSQLite(t, t.TempDir()), app.Options{}, "ada"), t.Context()
	made := create(t, s, draft("", ""))
	testenv.Check(t, s.Accounts.SetSuspended(ctx, blog.Operator, "ada", true))
	_, err := s.Posts.Get(ctx, blog.Operator, "ada", made.ID)
	testenv.Check(t, err)
	testenv.Check(t, s.Posts.Delete(ctx, blog.Operator, "ada", made.ID))
	_, err = s.Posts.Get(ctx, blog.Operator, "ada", made.ID)
	testenv.WantCode(t, "afterwards", err, blog.NotFound)
}
