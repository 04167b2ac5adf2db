package export

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// entry is a line of LikesFile, CommentsFile or NotificationsFile: something that Login did.
type entry struct {
	ID            string                `json:"id,omitzero"`
	Type          blog.NotificationType `json:"type,omitzero"`
	Login         blog.Login            `json:"login"`
	Post          postName              `json:"post,omitzero"`
	Text          string                `json:"text,omitzero"`
	FollowersOnly bool                  `json:"followers_only,omitzero"`
	At            time.Time             `json:"at,omitzero"`
}

type postName struct {
	Author blog.Login  `json:"login"`
	ID     blog.PostID `json:"id"`
}

// lines is a file of entries that is made only when it gets its first.
type lines struct {
	out  archive
	name string
	file io.Writer
}

func (l *lines) add(e any) (err error) {
	if l.file == nil {
		if l.file, err = l.out.create(l.name, l.out.begun); err != nil {
			return err
		}
	}
	encoder := json.NewEncoder(l.file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(e)
}

// writeReactions adds what the user left on others' posts, and what they can see on their own.
func (s *Service) writeReactions(ctx context.Context, out archive, user blog.User, done written) error {
	posts := done.newestFirst(user.Login)
	if err := s.writeLikes(ctx, &lines{out: out, name: LikesFile}, user, posts); err != nil {
		return err
	}
	if err := s.writeComments(ctx, &lines{out: out, name: CommentsFile}, user, posts); err != nil {
		return err
	}
	notifications := lines{out: out, name: NotificationsFile}
	for n, err := range s.config.Notifications.List(ctx, user, blog.PostID{}) {
		if err == nil {
			err = notifications.add(entry{ID: n.ID.String(), Type: n.Type, Login: n.From, Post: postName(n.Post), At: n.ID.Time()})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) writeLikes(ctx context.Context, file *lines, user blog.User, posts []blog.PostRef) error {
	for given, err := range s.config.Store.ReactionsBy(ctx, user.Login) {
		if err != nil {
			return err
		}
		if given.Count().Of == blog.Likes && given.Post.Author != user.Login {
			if err := file.add(entry{Login: user.Login, Post: postName(given.Post)}); err != nil {
				return err
			}
		}
	}
	for _, post := range posts {
		for liker, err := range s.config.Reactions.Likers(ctx, user, post, "") {
			if err == nil {
				err = file.add(entry{Login: liker.Login, Post: postName(post)})
			}
			if err := blog.IgnoreNotFound(err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) writeComments(ctx context.Context, file *lines, user blog.User, posts []blog.PostRef) error {
	add := func(c blog.Comment) error {
		return file.add(entry{ID: c.ID.String(), Login: c.Login, Post: postName(c.Post), Text: c.Text, FollowersOnly: c.FollowersOnly, At: c.ID.Time()})
	}
	for given, err := range s.config.Store.ReactionsBy(ctx, user.Login) {
		var comment blog.Comment
		if err != nil {
			return err
		}
		if !given.Comment.IsZero() && given.Post.Author != user.Login {
			if comment, _, err = s.config.Store.Comment(ctx, given.Post, given.Comment); err != nil {
				return err
			}
		}
		if !comment.IsDeleted() {
			if err := add(comment); err != nil {
				return err
			}
		}
	}
	for _, post := range posts {
		for seen, err := range s.config.Reactions.Comments(ctx, user, post, blog.ID{}) {
			if err == nil {
				err = add(seen.Comment)
			}
			if err := blog.IgnoreNotFound(err); err != nil {
				return err
			}
		}
	}
	return nil
}
