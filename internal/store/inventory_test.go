package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

type countingPosts struct {
	store.Posts
	rows int
}

func (c *countingPosts) read(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	rows, err := c.Posts.Posts(ctx, author, span)
	c.rows += len(rows)
	return rows, err
}

func TestACheckpointSparesTheOlderPosts(t *testing.T) {
	s, now := testenv.OpenSQLite(t, t.TempDir()), time.Now()
	for seconds := range 100 {
		post, _ := testenv.StoredPost("ada", blog.NewPostID(now.Add(-time.Duration(seconds)*time.Second)), "", nil)
		if seconds%25 == 0 {
			post.TrashedAt = now
		}
		testenv.Check(t, s.AddPost(t.Context(), post, nil))
	}
	var stored string
	for _, count := range []struct {
		after time.Duration
		rows  int
	}{{0, 100}, {0, 41}, {time.Hour, 41}, {8 * 24 * time.Hour, 100}, {8 * 24 * time.Hour, 0}} {
		posts := &countingPosts{Posts: s}
		got, err := store.TakeInventory(t.Context(), posts.read, "ada", stored, now.Add(count.after-time.Millisecond), func(checkpoint string) { stored = checkpoint })
		testenv.Check(t, err)
		if got.Posts != 96 || len(got.Trash) != 4 || posts.rows != count.rows {
			t.Errorf("after %v: %d posts and %d in the trash from %d rows, want 96 and 4 from %d", count.after, got.Posts, len(got.Trash), posts.rows, count.rows)
		}
	}
}

func TestEachChangeToAnOlderPostVoidsTheCheckpoint(t *testing.T) {
	t.Parallel()
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		t.Parallel() // It waits.
		ctx, first := t.Context(), blog.NewPostID(time.Now().Add(-time.Hour))
		add := func(author blog.Login, id blog.PostID) error {
			post, _ := testenv.StoredPost(author, id, "", nil)
			post.Visibility, post.Origin = blog.OnlyMe, blog.Origin{Import: blog.ID(first)}
			return s.AddPost(ctx, post, nil)
		}
		changes := map[blog.Login]struct {
			change func(blog.Login) error
			hidden int
		}{
			"backdates": {func(author blog.Login) error { return add(author, blog.NewPostID(first.Time())) }, 61},
			"posts":     {func(author blog.Login) error { return add(author, blog.NewPostID(time.Now())) }, 61},
			"edits": {func(author blog.Login) error {
				return s.EditPost(ctx, author, first, blog.Edit{Visibility: new(blog.Public)})
			}, 59},
			"widens":  {func(author blog.Login) error { return s.WidenPost(ctx, author, first, blog.Public) }, 59},
			"deletes": {func(author blog.Login) error { return s.DeletePost(ctx, author, first) }, 59},
			"undoes":  {func(author blog.Login) error { return s.UndoPost(ctx, author, first) }, 59},
		}
		for author := range changes {
			testenv.Check(t, add(author, first))
			for seconds := range 59 {
				testenv.Check(t, add(author, blog.NewPostID(first.Time().Add(time.Duration(seconds)*time.Second))))
			}
		}
		time.Sleep(store.VoidTime) // No checkpoint is kept until then.
		for author, each := range changes {
			_, err := s.Inventory(ctx, author)
			testenv.Check(t, errors.Join(err, each.change(author)))
			inventory, err := s.Inventory(ctx, author)
			if testenv.Check(t, err); inventory.ByVisibility[blog.OnlyMe] != each.hidden {
				t.Errorf("one who %s has %d hidden posts, want %d", author, inventory.ByVisibility[blog.OnlyMe], each.hidden)
			}
		}
	})
}
