package reaction

import (
	"context"
	"maps"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// marks caches, of the posts that a user was lately shown, which they have reacted to in one way.
type marks struct {
	known *cache.Cache[blog.Login, map[blog.PostRef]bool]
}

func newMarks(caches cache.Registry, name string, maxBytes int64) marks {
	return marks{cache.New(caches, cache.Spec[blog.Login, map[blog.PostRef]bool]{
		Name: name, MaxBytes: maxBytes,
		BytesOf:       func(known map[blog.PostRef]bool) int { return 80 * len(known) },
		InvalidatedBy: []blog.ChangeKind{blog.LikesChanged}, KeysOf: cache.ByLogin,
	})}
}

// maxKnown bounds the posts of one user.
const maxKnown = 500

// of takes the query that returns those of the posts that have the mark.
func (m marks) of(ctx context.Context, login blog.Login, posts []blog.PostRef,
	read func(context.Context, blog.Login, []blog.PostRef) ([]blog.PostRef, error),
) (map[blog.PostRef]bool, error) {
	if login == "" || len(posts) == 0 {
		return nil, nil
	}
	knowsAll := func(known map[blog.PostRef]bool) bool {
		return !slices.ContainsFunc(posts, func(post blog.PostRef) bool {
			_, found := known[post]
			return !found
		})
	}
	cached := m.known.View(ctx)
	if known, _ := cached.Peek(login); knowsAll(known) {
		return known, nil
	}
	return cached.Grow(ctx, login, knowsAll, func(ctx context.Context, old map[blog.PostRef]bool) (map[blog.PostRef]bool, error) {
		marked, err := read(ctx, login, posts)
		known := make(map[blog.PostRef]bool, len(posts))
		if len(old) < maxKnown {
			maps.Copy(known, old)
		}
		for _, post := range posts {
			known[post] = slices.Contains(marked, post)
		}
		return known, err
	})
}
