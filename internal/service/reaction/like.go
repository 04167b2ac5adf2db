package reaction

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Like likes a post that the actor may see. Repeating it is harmless.
func (s *Service) Like(ctx context.Context, actor blog.User, ref blog.PostRef) error {
	seen, err := s.postOpenTo(ctx, actor, ref)
	if err != nil {
		return err
	}
	like := blog.Like{Post: seen.Ref(), Login: actor.Login, At: s.config.Now()}
	if err := s.config.Outbox.TellIfNew(ctx, newsOn(seen, blog.LikeNews, actor, blog.ID{}), func() error { return s.setLike(ctx, like, true) }); err != nil {
		return err
	}
	s.config.Work.Emit(ctx, blog.Event{Kind: blog.Liked, Login: like.Login, Post: like.Post})
	return nil
}

// Unlike is the reverse of Like. It works whether or not the actor may still see the post, and does not tell which.
func (s *Service) Unlike(ctx context.Context, actor blog.User, ref blog.PostRef) error {
	ref, err := s.anyPost(ctx, ref)
	if err != nil {
		return err
	}
	like := blog.Like{Post: ref, Login: actor.Login, At: s.config.Now()}
	if _, err := s.postSeenBy(ctx, actor, ref); blog.CodeOf(err) == blog.NotFound {
		// A made-up id must not get a number stored for it.
		liked, err := s.config.Store.Liked(ctx, actor.Login, []blog.PostRef{ref})
		if err != nil {
			return err
		}
		if len(liked) == 0 {
			return nil
		}
	}
	return s.config.Outbox.Tell(ctx, blog.News{Type: blog.UnlikeNews, Login: actor.Login, Post: ref}, func() error { return s.setLike(ctx, like, false) })
}

func (s *Service) setLike(ctx context.Context, like blog.Like, stands bool) error {
	defer s.config.Tallies.Changed(ctx, blog.CountKey{Subject: like.Post, Of: blog.Likes})
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.SetLike(ctx, like, stands) },
		blog.Change{Kind: blog.LikesChanged, Login: like.Login})
}

// Likers yields those who like a post and whom viewer is shown, sorted, from the one after a login.
func (s *Service) Likers(ctx context.Context, viewer blog.User, ref blog.PostRef, after blog.Login) iter.Seq2[blog.User, error] {
	return reactors(ctx, s, viewer, ref, blog.Like{Login: after}, s.config.Store.Likes, func(l blog.Like) blog.Login { return l.Login })
}

// LikedPosts returns a page of the posts that viewer likes and may still see, in the order of their ids.
func (s *Service) LikedPosts(ctx context.Context, viewer blog.User, query blog.PageQuery) (blog.Page, error) {
	return s.config.Posts.Resolve(ctx, viewer, post.Pointers{
		Read: func(ctx context.Context, span blog.Span) ([]blog.PostRef, error) {
			return s.config.Store.LikedPosts(ctx, viewer.Login, span)
		},
		List: visibility.ProfileList,
	}, query)
}

// Liked says which of the posts a user likes, with at most one query. The result must not be changed.
func (s *Service) Liked(ctx context.Context, login blog.Login, posts []blog.PostRef) (map[blog.PostRef]bool, error) {
	return s.liked.of(ctx, login, posts, s.config.Store.Liked)
}
