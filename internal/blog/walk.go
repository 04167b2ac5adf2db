package blog

import (
	"context"
	"iter"
)

// PageSize is how many rows to read at a time when walking a whole list.
const PageSize = 1000

// Walk yields every item of a list that is read a page at a time, each after
// the key of the last item. It ends after yielding an error.
func Walk[K, T any](after K, keyOf func(T) K, read func(after K, limit int) ([]T, error)) iter.Seq2[T, error] {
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
	return Walk(after, func(u User) Login { return u.Login }, func(after Login, limit int) ([]User, error) {
		return users(ctx, after, limit)
	})
}

// WalkList walks the whole of a list, given a store's Logins.
func WalkList(ctx context.Context, list List, logins func(context.Context, List, Login, int) ([]Login, error)) iter.Seq2[Login, error] {
	return WalkLogins(func(after Login, limit int) ([]Login, error) { return logins(ctx, list, after, limit) })
}

// WalkLogins walks a sorted list of logins.
func WalkLogins(read func(after Login, limit int) ([]Login, error)) iter.Seq2[Login, error] {
	return Walk("", func(l Login) Login { return l }, read)
}

// Collect returns all that a walk yields.
func Collect[T any](walk iter.Seq2[T, error]) (items []T, err error) {
	for item, err := range walk {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// WalkPosts walks a store's Posts by author, newest first, deleted ones included.
func WalkPosts(ctx context.Context, author Login, posts func(context.Context, Login, Span) ([]Post, error)) iter.Seq2[Post, error] {
	return Walk(PostID{}, func(p Post) PostID { return p.ID }, func(from PostID, limit int) ([]Post, error) {
		return posts(ctx, author, Span{From: from, Limit: limit})
	})
}

// WalkReports walks a store's Reports, oldest first.
func WalkReports(ctx context.Context, reports func(context.Context, ID, int) ([]Report, error)) iter.Seq2[Report, error] {
	return Walk(ID{}, func(r Report) ID { return r.ID }, func(after ID, limit int) ([]Report, error) {
		return reports(ctx, after, limit)
	})
}

// WalkApplications yields those after an id, oldest first.
func WalkApplications(ctx context.Context, after ID, applications func(context.Context, ID, int) ([]Application, error)) iter.Seq2[Application, error] {
	return Walk(after, func(a Application) ID { return a.ID }, func(after ID, limit int) ([]Application, error) { return applications(ctx, after, limit) })
}

// WalkActs yields those before an id, newest first.
func WalkActs(ctx context.Context, before ID, acts func(context.Context, ID, int) ([]Act, error)) iter.Seq2[Act, error] {
	return Walk(before, func(a Act) ID { return a.ID }, func(before ID, limit int) ([]Act, error) { return acts(ctx, before, limit) })
}

// Failed yields nothing but an error.
func Failed[T any](err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { yield(*new(T), err) }
}

// WalkLikes walks a store's Likes of a post.
func WalkLikes(ctx context.Context, post PostRef, likes func(context.Context, PostRef, Login, int) ([]Like, error)) iter.Seq2[Like, error] {
	return Walk("", func(l Like) Login { return l.Login }, func(after Login, limit int) ([]Like, error) { return likes(ctx, post, after, limit) })
}

// WalkComments walks a store's Comments on a post, oldest first.
func WalkComments(ctx context.Context, post PostRef, comments func(context.Context, PostRef, ID, int) ([]Comment, error)) iter.Seq2[Comment, error] {
	return Walk(ID{}, func(c Comment) ID { return c.ID }, func(after ID, limit int) ([]Comment, error) {
		return comments(ctx, post, after, limit)
	})
}

// WalkNotifications walks a store's Notifications to a user, newest first, erased ones included.
func WalkNotifications(ctx context.Context, to Login, notifications func(context.Context, Login, Span) ([]Notification, error)) iter.Seq2[Notification, error] {
	return Walk(PostID{}, func(n Notification) PostID { return n.ID }, func(from PostID, limit int) ([]Notification, error) {
		return notifications(ctx, to, Span{From: from, Limit: limit})
	})
}

// PagesOfPosts is WalkPosts for a caller who takes many at a time.
func PagesOfPosts(ctx context.Context, author Login, posts func(context.Context, Login, Span) ([]Post, error)) iter.Seq2[[]Post, error] {
	return func(yield func([]Post, error) bool) {
		for span := (Span{Limit: PageSize}); ; {
			page, err := posts(ctx, author, span)
			if !yield(page, err) || len(page) < PageSize {
				return
			}
			span.From = page[len(page)-1].ID
		}
	}
}
