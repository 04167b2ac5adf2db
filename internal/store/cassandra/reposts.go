package cassandra

import (
	"context"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// repostRow's Item sorts by login, since no login has a character before the space.
func repostRow(r blog.Repost) reactionRow {
	return reactionRow{
		Author: r.Post.Author, Post: timeUUID(r.Post.ID), Kind: blog.Reposts, Item: string(r.Login) + " " + r.ID.String(),
		Login: r.Login, Stands: true, Written: r.ID.Time().UnixMicro(),
	}
}

func (r reactionRow) repost() blog.Repost {
	_, id, _ := strings.Cut(r.Item, " ")
	return blog.Repost{Post: r.post(), Login: r.Login, ID: store.PostID(id)}
}

// AddRepost implements store.Reposts. What feeds show comes last, so that it can always be found and deleted.
func (s *Store) AddRepost(ctx context.Context, repost blog.Repost) error {
	if err := s.putReaction(ctx, repostRow(repost)); err != nil {
		return err
	}
	return s.AddPost(ctx, repost.Row(), nil)
}

// DeleteRepost implements store.Reposts.
func (s *Store) DeleteRepost(ctx context.Context, repost blog.Repost) error {
	return s.eraseReaction(ctx, repostRow(repost))
}

// emptyRepost leaves the remains of a post in place of a repost's Row. It does nothing for another reaction.
func (s *Store) emptyRepost(ctx context.Context, row reactionRow) error {
	if row.Kind != blog.Reposts {
		return nil
	}
	return s.write(ctx, emptyPost.with(postKey(row.Login, row.repost().ID, deletedForGood)))
}

// Reposted implements store.Reposts.
func (s *Store) Reposted(ctx context.Context, login blog.Login, posts []blog.PostRef) ([]blog.Repost, error) {
	return pointersTo(ctx, s, login, blog.Reposts, posts, reactionRow.repost)
}

// Reposts implements store.Reposts.
func (s *Store) Reposts(ctx context.Context, post blog.PostRef, after blog.Login, limit int) ([]blog.Repost, error) {
	start := reactionRow{Author: post.Author, Post: timeUUID(post.ID), Kind: blog.Reposts, Item: string(after) + "!"}
	return standing(s.reactionsAfter(ctx, start, limit), limit, reactionRow.repost)
}
