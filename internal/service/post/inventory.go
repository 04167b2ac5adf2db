package post

import (
	"context"
	"maps"
	"slices"
	"unsafe"

	"github.com/img2web/img2web/internal/blog"
)

// Inventory sums up an author's posts. It is cached and never stored, which keeps posting at one write.
type Inventory struct {
	blog.Amount
	ByVisibility [len(blog.Visibilities)]int
	// Imports has the newest first. One that has been undone has no posts.
	Imports []Import
}

// Import counts the posts that one import made.
type Import struct {
	ID    blog.ID `json:"id"`
	Posts int     `json:"posts"`
	// Unpublished are for their author alone, until the import is published.
	Unpublished int `json:"unpublished"`
}

func (i *Inventory) size() int {
	return int(unsafe.Sizeof(*i)) + cap(i.Imports)*int(unsafe.Sizeof(Import{}))
}

// Inventory is for services, which ask the visibility rule before they show any of it. It must not be changed.
func (s *Service) Inventory(ctx context.Context, author blog.Login) (*Inventory, error) {
	return s.inventories.View(ctx).Get(ctx, author, func(ctx context.Context) (*Inventory, error) { return s.takeInventory(ctx, author) })
}

func (s *Service) takeInventory(ctx context.Context, author blog.Login) (*Inventory, error) {
	inventory, imports := &Inventory{}, map[blog.ID]Import{}
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return inventory, err
		}
		if !post.Deleted {
			inventory.Amount = inventory.Plus(blog.Amount{Posts: 1, Bytes: int64(post.AllBytes())})
			inventory.ByVisibility[post.Visibility]++
		}
		if id := post.Origin.Import; !id.IsZero() {
			imports[id] = imports[id].with(&post)
		}
	}
	inventory.Imports = slices.SortedFunc(maps.Values(imports), func(a, b Import) int { return b.ID.Compare(a.ID) })
	return inventory, nil
}

func (i Import) with(post *blog.Post) Import {
	if i.ID = post.Origin.Import; post.Deleted {
		return i
	}
	if i.Posts++; post.Visibility == blog.OnlyMe && post.Origin.Widest != blog.OnlyMe {
		i.Unpublished++
	}
	return i
}
