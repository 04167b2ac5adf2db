// Package demo fills an empty site with made-up accounts, and pictures that it draws itself.
package demo

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
)

// Guest is the admin account that a visitor is meant to use.
const Guest blog.Login = "demo"

// postInterval spreads the posts over a few days.
const postInterval = 197 * time.Minute

// Populate makes the accounts, all with the one password, and their subscriptions, posts, likes and comments.
func Populate(ctx context.Context, s *app.Site, password string) error {
	work, workCtx := errgroup.WithContext(ctx)
	work.SetLimit(runtime.GOMAXPROCS(0))
	posts := make([][]blog.PostRef, len(cast))
	for place, member := range cast {
		work.Go(func() error {
			if err := member.join(workCtx, s, password); err != nil {
				return err
			}
			for i, sketch := range member.posts {
				// The members take turns, so that a feed alternates between them.
				age := time.Duration(i*len(cast)+place)*postInterval + 12*time.Minute
				ref := blog.PostRef{Author: member.login, ID: blog.NewPostID(s.Options.Now().Add(-age))}
				if err := sketch.publish(workCtx, s, ref); err != nil {
					return err
				}
				posts[place] = append(posts[place], ref)
			}
			return nil
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	for _, member := range cast {
		for _, author := range append([]blog.Login{member.login}, member.reads...) {
			if _, err := s.Relations.Add(ctx, member.login, author); err != nil {
				return err
			}
		}
	}
	// A restored post has no tags or mentions until this.
	if err := s.Upkeep.Repair(ctx); err != nil {
		return err
	}
	for place, member := range cast {
		for i, sketch := range member.posts {
			if err := sketch.react(ctx, s, posts[place][i]); err != nil {
				return err
			}
		}
	}
	return s.Accounts.SetRole(ctx, blog.Operator, Guest, blog.Admin)
}

func (m member) join(ctx context.Context, s *app.Site, password string) error {
	user, err := s.Accounts.Add(ctx, m.login, password)
	if err != nil {
		return err
	}
	_, err = s.Accounts.EditProfile(ctx, user, m.login, account.ProfileEdit{DisplayName: &m.name, Bio: &m.bio})
	if err != nil {
		return err
	}
	if m.avatar == nil {
		return nil
	}
	file, err := m.avatar.jpeg()
	if err != nil {
		return err
	}
	return s.Accounts.SetAvatar(ctx, user, m.login, file)
}

func (k sketch) publish(ctx context.Context, s *app.Site, ref blog.PostRef) error {
	draft := post.Draft{Caption: k.caption}
	for _, drawing := range k.drawings {
		file, err := drawing.jpeg()
		if err != nil {
			return err
		}
		draft.Uploads, draft.Alts = append(draft.Uploads, file), append(draft.Alts, drawing.alt())
	}
	prepared, err := s.Posts.Prepare(ctx, ref.Author, draft)
	if err != nil {
		return err
	}
	prepared.Post.ID = ref.ID
	return s.Posts.Restore(ctx, prepared.Post, prepared.Files)
}
