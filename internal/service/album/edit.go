package album

import (
	"cmp"
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Edit is a change to an album. A nil field is left as it is.
type Edit struct {
	Title  *string
	Shared *bool
}

func cleanTitle(typed string) (string, error) {
	if err := blog.CheckText("title", typed, blog.MaxTitleLength); err != nil {
		return "", err
	}
	title := blog.CleanName(typed)
	if title == "" {
		return "", blog.Errorf(blog.InvalidParameter, "an album needs a title")
	}
	return title, nil
}

var errTooMany = blog.Errorf(blog.SubscriptionLimit, "you have %d albums, which is the limit; delete one of them first", blog.MaxAlbums)

// Create makes an album of its Owner's, and gives it an id.
func (s *Service) Create(ctx context.Context, album blog.Album) (_ blog.Album, err error) {
	if album.Title, err = cleanTitle(album.Title); err != nil {
		return blog.Album{}, err
	}
	others, err := s.config.Store.Albums(ctx, album.Owner, blog.ID{}, blog.MaxAlbums)
	if err != nil {
		return blog.Album{}, err
	}
	if len(others) == blog.MaxAlbums {
		return blog.Album{}, errTooMany
	}
	album.ID = blog.ID(s.ids.Next(s.config.Now()))
	return album, s.config.Store.PutAlbum(ctx, album, true)
}

var errNotOwner = blog.Errorf(blog.Forbidden, "only its owner can change this album")

// Edit lets an album's owner change it. Once it is shared, others see it even if it was imported.
func (s *Service) Edit(ctx context.Context, actor blog.User, ref blog.AlbumRef, edit Edit) (blog.Album, error) {
	album, err := s.Get(ctx, actor, ref)
	if err != nil {
		return blog.Album{}, err
	}
	if album.Owner != actor.Login {
		return blog.Album{}, errNotOwner
	}
	if edit.Title != nil {
		if album.Title, err = cleanTitle(*edit.Title); err != nil {
			return blog.Album{}, err
		}
	}
	album.Shared = *cmp.Or(edit.Shared, &album.Shared)
	album.Imported = album.Imported && !album.Shared
	return album, s.config.Store.PutAlbum(ctx, album, false)
}

// Delete removes an album and none of its posts, for its owner or a moderator who sees it.
func (s *Service) Delete(ctx context.Context, actor blog.User, ref blog.AlbumRef) error {
	album, err := s.Get(ctx, actor, ref)
	if err != nil {
		return err
	}
	if album.Owner != actor.Login {
		if !actor.Moderates() {
			return errNotOwner
		}
		if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.AlbumRemoved, Subject: album.Owner, Detail: album.ID.String()}); err != nil {
			return err
		}
	}
	return s.config.Store.DeleteAlbum(context.WithoutCancel(ctx), album.AlbumRef)
}

// MayAdd reports whether someone who sees an album may put their posts in it.
func MayAdd(actor blog.User, album blog.Album) bool {
	return actor.IsActive() && (album.Shared || album.Owner == actor.Login)
}

// Add puts one of the actor's own posts in an album. Repeating it is harmless.
func (s *Service) Add(ctx context.Context, actor blog.User, ref blog.AlbumRef, post blog.PostRef) error {
	album, err := s.Get(ctx, actor, ref)
	if err != nil {
		return err
	}
	seen, err := s.config.Posts.Get(ctx, actor, post.Author, post.ID)
	switch {
	case err != nil:
		return err
	case !MayAdd(actor, album):
		return errNotOwner
	case seen.Author != actor.Login:
		return blog.Errorf(blog.Forbidden, "only its author can put a post in an album")
	}
	return s.config.Store.AddToAlbum(context.WithoutCancel(ctx), album.AlbumRef, seen.Ref())
}

// Remove takes a post out of an album, for the album's owner or the post's author. Repeating it is harmless.
func (s *Service) Remove(ctx context.Context, actor blog.User, ref blog.AlbumRef, post blog.PostRef) error {
	ctx = context.WithoutCancel(ctx)
	// An author who no longer sees the album can still take a post back, and learns nothing by it.
	if post.Author == actor.Login {
		_, album, err := s.stored(ctx, ref)
		if err != nil {
			return blog.IgnoreNotFound(err)
		}
		return s.config.Store.RemoveFromAlbum(ctx, album.AlbumRef, post)
	}
	album, err := s.Get(ctx, actor, ref)
	if err != nil {
		return err
	}
	if album.Owner != actor.Login {
		return errNotOwner
	}
	return s.config.Store.RemoveFromAlbum(ctx, album.AlbumRef, post)
}
