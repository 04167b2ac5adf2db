package reaction

import (
	"context"
	"iter"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/changes"
)

// Repost passes a post that a stranger may see on to the actor's followers. Repeating it is harmless.
func (s *Service) Repost(ctx context.Context, actor blog.User, ref blog.PostRef) error {
	_, err := s.MakeRepost(ctx, actor, ref)
	return err
}

// MakeRepost is Repost for a caller who shows it.
func (s *Service) MakeRepost(ctx context.Context, actor blog.User, ref blog.PostRef) (blog.Repost, error) {
	seen, err := s.postOpenTo(ctx, actor, ref)
	if err != nil {
		return blog.Repost{}, err
	}
	if !seen.IsPublic {
		return blog.Repost{}, blog.Errorf(blog.Forbidden, "only a post that anyone may see can be reposted")
	}
	defer s.reposting.Lock(actor.Login)()
	repost, err := s.standingRepost(ctx, actor.Login, seen.Ref())
	if err != nil {
		return repost, err
	}
	if repost.ID.IsZero() {
		err = s.changeRepost(ctx, repost, func() (err error) {
			repost.ID, err = s.addRepost(ctx, repost)
			return err
		})
	}
	if err == nil {
		s.config.Work.Emit(ctx, blog.Event{Kind: blog.Reposted, Login: actor.Login, Post: repost.Post})
	}
	return repost, err
}

// standingRepost has no ID if there is none. It clears away what an interrupted write has left.
func (s *Service) standingRepost(ctx context.Context, login blog.Login, post blog.PostRef) (blog.Repost, error) {
	none := blog.Repost{Post: post, Login: login}
	reposts, err := s.config.Store.Reposted(ctx, login, []blog.PostRef{post})
	if err != nil {
		return none, err
	}
	for _, repost := range reposts {
		row, _, err := s.config.Store.Post(ctx, login, repost.ID)
		if err != nil {
			return none, err
		}
		if row.RepostOf != nil {
			return repost, nil
		}
		if err := s.deleteRepost(ctx, repost); err != nil {
			return none, err
		}
	}
	return none, nil
}

func (s *Service) changeRepost(ctx context.Context, repost blog.Repost, change func() error) error {
	defer s.config.Tallies.Changed(ctx, blog.CountKey{Subject: repost.Post, Of: blog.Reposts})
	return s.config.Outbox.Tell(ctx, blog.News{Type: blog.RepostNews, Login: repost.Login, Post: repost.Post}, change)
}

// addRepost gives it an id that no poller has passed.
func (s *Service) addRepost(ctx context.Context, repost blog.Repost) (blog.PostID, error) {
	added := blog.Change{Kind: blog.PostAdded, Login: repost.Login, Visibility: repost.Row().Visibility, IsRepost: true}
	err := changes.Append(ctx, s.config.Notices, s.config.Now(), added, func(ctx context.Context, id blog.PostID) ([]blog.Change, error) {
		repost.ID, added.Post = id, id
		return []blog.Change{added, {Kind: blog.LikesChanged, Login: repost.Login}}, s.config.Store.AddRepost(ctx, repost)
	})
	return repost.ID, err
}

func (s *Service) deleteRepost(ctx context.Context, repost blog.Repost) error {
	return changes.Write(ctx, s.config.Notices, func(ctx context.Context) error { return s.config.Store.DeleteRepost(ctx, repost) },
		blog.Change{Kind: blog.PostChanged, Login: repost.Login, Post: repost.ID}, blog.Change{Kind: blog.LikesChanged, Login: repost.Login})
}

// Unrepost is the reverse of Repost. It works whether or not the actor may still see the post, and does not tell which.
func (s *Service) Unrepost(ctx context.Context, actor blog.User, ref blog.PostRef) error {
	ref, err := s.anyPost(ctx, ref)
	if err != nil {
		return err
	}
	reposts, err := s.config.Store.Reposted(ctx, actor.Login, []blog.PostRef{ref})
	if err != nil {
		return err
	}
	// Two instances may each have made one.
	for _, repost := range reposts {
		if err := s.changeRepost(ctx, repost, func() error { return s.deleteRepost(ctx, repost) }); err != nil {
			return err
		}
	}
	return nil
}

// Reposters is Likers for reposts.
func (s *Service) Reposters(ctx context.Context, viewer blog.User, ref blog.PostRef, after blog.Login) iter.Seq2[blog.User, error] {
	return reactors(ctx, s, viewer, ref, blog.Repost{Login: after}, s.config.Store.Reposts, func(r blog.Repost) blog.Login { return r.Login })
}

// Reposted is Liked for reposts.
func (s *Service) Reposted(ctx context.Context, login blog.Login, posts []blog.PostRef) (map[blog.PostRef]bool, error) {
	return s.reposted.of(ctx, login, posts, func(ctx context.Context, login blog.Login, posts []blog.PostRef) (reposted []blog.PostRef, _ error) {
		reposts, err := s.config.Store.Reposted(ctx, login, posts)
		for _, repost := range reposts {
			reposted = append(reposted, repost.Post)
		}
		return reposted, err
	})
}
