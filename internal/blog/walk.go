package blog

import (
	"context"
	"iter"
)

// PageSize is how many rows to read at a time when walking a whole list.
const PageSize = 1000

// walk yields every item of a list that is read a page at a time, each after
// the key of the last item. It ends after yielding an error.
func walk[K, T any](after K, keyOf func(T) K, read func(after K, limit int) ([]T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for cursor := after; ; {
			page, err := read(cursor, PageSize)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range page {
				if !yield(item, nil) {
					return
				}
			}
			if len(page) < PageSize {
				return
			}
			cursor = keyOf(page[len(page)-1])
		}
	}
}

// WalkUsers walks a store's Users.
func WalkUsers(ctx context.Context, after Login, users func(context.Context, Login, int) ([]User, error)) iter.Seq2[User, error] {
	return walk(after, func(u User) Login { return u.Login }, func(after Login, limit int) ([]User, error) {
		return users(ctx, after, limit)
	})
}

// LoginList is a store's Subscriptions or Followers.
type LoginList func(ctx context.Context, owner, after Login, limit int) ([]Login, error)

// WalkLogins walks the whole of owner's list.
func WalkLogins(ctx context.Context, owner Login, list LoginList) iter.Seq2[Login, error] {
	return walk("", func(l Login) Login { return l }, func(after Login, limit int) ([]Login, error) {
		return list(ctx, owner, after, limit)
	})
}

// WalkPosts walks a store's Posts by author, newest first, deleted ones included.
func WalkPosts(ctx context.Context, author Login, posts func(context.Context, Login, Span) ([]Post, error)) iter.Seq2[Post, error] {
	return walk(PostID{}, func(p Post) PostID { return p.ID }, func(from PostID, limit int) ([]Post, error) {
		return posts(ctx, author, Span{From: from, Limit: limit})
	})
}
