package demo

import (
	"context"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/reaction"
)

type remark struct {
	login blog.Login
	text  string
}

func (k sketch) likedBy(logins ...blog.Login) sketch {
	k.likes = logins
	return k
}

func (k sketch) answered(remarks ...remark) sketch {
	k.remarks = remarks
	return k
}

// react leaves the sketch's likes and comments on its post.
func (k sketch) react(ctx context.Context, s *app.Site, post blog.PostRef) error {
	for _, login := range k.likes {
		if err := s.Reactions.Like(ctx, blog.User{Login: login, Standing: blog.Active}, post); err != nil {
			return err
		}
	}
	for _, remark := range k.remarks {
		if _, err := s.Reactions.AddComment(ctx, blog.User{Login: remark.login, Standing: blog.Active}, post, reaction.Draft{Text: remark.text}); err != nil {
			return err
		}
	}
	return nil
}
