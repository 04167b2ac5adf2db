package post

import (
	"context"
	"maps"
	"slices"
	"time"
	"unsafe"

	"github.com/img2web/img2web/internal/blog"
)

// Inventory sums up an author's posts. It is cached and never stored, which keeps posting at one write.
type Inventory struct {
	// Amount has the bytes of the Trash, but not its posts.
	blog.Amount
	// Trash has the newest id first.
	Trash        []Trashed
	ByVisibility [len(blog.Visibilities)]int
	// Imports has the newest first. One that has been undone has no posts.
	Imports []Import
}

// Trashed is a post in the trash.
type Trashed struct {
	ID    blog.PostID
	At    time.Time
	Bytes int64
}

func (i *Inventory) longestTrashedFirst() []Trashed {
	return slices.SortedFunc(slices.Values(i.Trash), func(a, b Trashed) int { return a.At.Compare(b.At) })
}

func (i *Inventory) trashAmount() (amount blog.Amount) {
	for _, trashed := range i.Trash {
		amount = amount.Plus(blog.Amount{Posts: 1, Bytes: trashed.Bytes})
	}
	return amount
}

// Import counts the posts that one import made.
type Import struct {
	ID    blog.ID `json:"id"`
	Posts int     `json:"posts"`
	// Unpublished are for their author alone, until the import is published.
	Unpublished int `json:"unpublished"`
}

func (i *Inventory) size() int {
	return int(unsafe.Sizeof(*i)) + cap(i.Imports)*int(unsafe.Sizeof(Import{})) + cap(i.Trash)*int(unsafe.Sizeof(Trashed{}))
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
		bytes := int64(post.QuotaBytes())
		if inventory.Bytes += bytes; post.InTrash() {
			inventory.Trash = append(inventory.Trash, Trashed{ID: post.ID, At: post.TrashedAt, Bytes: bytes})
		} else if !post.Deleted {
			inventory.Posts++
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
	if i.ID = post.Origin.Import; post.IsGone() {
		return i
	}
	if i.Posts++; post.Visibility == blog.OnlyMe && post.Origin.Widest != blog.OnlyMe {
		i.Unpublished++
	}
	return i
}
