package jobs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

// undoWait is how long Undo waits for the posts to go. The rest go after it has returned.
const undoWait = 20 * time.Second

var errNoImport = blog.Errorf(blog.NotFound, "you have no such import")

// List returns those of the author's imports that still have posts, newest first. The command's are among them.
func (s *Service) List(ctx context.Context, author blog.Login) ([]blog.ImportCount, error) {
	inventory, err := s.config.Posts.Inventory(ctx, author)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(inventory.Imports), func(each blog.ImportCount) bool { return each.Posts == 0 }), nil
}

// Find returns one of the author's imports, or for the zero id their last. That stays
// the last when it is undone, so that an Undo which is sent twice takes back no other.
func (s *Service) Find(ctx context.Context, author blog.Login, id blog.ID) (found blog.ImportCount, isRunning bool, _ error) {
	sent, err := s.Status(ctx, author)
	if err != nil {
		return found, false, err
	}
	inventory, err := s.config.Posts.Inventory(ctx, author)
	if err != nil {
		return found, false, err
	}
	imports := inventory.Imports
	if !sent.ID.IsZero() && !slices.ContainsFunc(imports, func(each blog.ImportCount) bool { return each.ID == sent.ID }) {
		imports = append(slices.Clone(imports), blog.ImportCount{ID: sent.ID})
	}
	for _, each := range imports {
		isLater := found.ID.IsZero() || each.ID.Compare(found.ID) > 0
		if each.ID == id || id.IsZero() && isLater {
			found = each
		}
	}
	if found.ID.IsZero() {
		return found, false, errNoImport
	}
	return found, found.ID == sent.ID && sent.State == Running, nil
}

// Posts returns a page of those that one of the author's imports made.
func (s *Service) Posts(ctx context.Context, author blog.User, id blog.ID, query blog.PageQuery) (blog.Page, error) {
	found, _, err := s.Find(ctx, author.Login, id)
	if err != nil {
		return blog.Page{}, err
	}
	isOfImport := func(post *blog.Post) bool { return post.Origin.Import == found.ID }
	return s.config.Posts.Scan(ctx, author, author.Login, visibility.ProfileList, isOfImport, query)
}

// Publish starts to widen an import's posts to a visibility, as far as each allows.
func (s *Service) Publish(ctx context.Context, author blog.Login, id blog.ID, asked blog.Visibility) error {
	return s.submit(ctx, blog.Event{Kind: blog.ImportPublished, Login: author, ID: id, Visibility: asked}, 0)
}

// Undo deletes an import's posts. Repeating it is harmless.
func (s *Service) Undo(ctx context.Context, author blog.Login, id blog.ID) error {
	err := s.submit(ctx, blog.Event{Kind: blog.ImportUndone, Login: author, ID: id}, undoWait)
	if id.IsZero() && errors.Is(err, errNoImport) {
		return nil
	}
	return err
}

func (s *Service) submit(ctx context.Context, event blog.Event, wait time.Duration) error {
	found, isRunning, err := s.Find(ctx, event.Login, event.ID)
	if err != nil {
		return err
	}
	if isRunning {
		return blog.Errorf(blog.ImportRunning, "this import is still running; try again when it has ended")
	}
	event.ID = found.ID
	return s.config.Work.Submit(ctx, event, wait)
}
