package blog

import (
	"slices"
	"time"
	"unsafe"
)

// Inventory sums up an author's posts. Its JSON is part of the stored formats.
type Inventory struct {
	// Amount has the bytes of the Trash, but not its posts.
	Amount
	// Carried is how many bytes of files shared their posts' writes.
	Carried int64 `json:"carried"`
	// Trash has the oldest id first.
	Trash        []Trashed              `json:"trash"`
	ByVisibility [len(Visibilities)]int `json:"by_visibility"`
	// Imports has the newest first. One that has been undone has no posts.
	Imports []ImportCount `json:"imports"`
}

// Trashed is a post in the trash.
type Trashed struct {
	ID    PostID    `json:"id"`
	At    time.Time `json:"at"`
	Bytes int64     `json:"bytes"`
}

// ImportCount counts the posts that one import made.
type ImportCount struct {
	ID    ID  `json:"id"`
	Posts int `json:"posts"`
	// Unpublished are for their author alone, until the import is published.
	Unpublished int `json:"unpublished"`
}

// Add counts a post, which must be newer than those before it.
func (i *Inventory) Add(post *Post) {
	bytes := int64(post.QuotaBytes())
	if i.Bytes += bytes; post.InTrash() {
		i.Trash = append(i.Trash, Trashed{ID: post.ID, At: post.TrashedAt, Bytes: bytes})
	} else if !post.IsGone() {
		i.Posts++
		i.ByVisibility[post.Reach()]++
	}
	for _, file := range post.FileIDs() {
		if post.MediaOf(file) == InDatabase {
			i.Carried += int64(post.Format(file).Bytes)
		}
	}
	if !post.Origin.Import.IsZero() {
		i.addImported(post)
	}
}

func (i *Inventory) addImported(post *Post) {
	at, found := slices.BinarySearchFunc(i.Imports, post.Origin.Import, func(count ImportCount, id ID) int { return id.Compare(count.ID) })
	if !found {
		i.Imports = slices.Insert(i.Imports, at, ImportCount{ID: post.Origin.Import})
	}
	if post.IsGone() {
		return
	}
	if i.Imports[at].Posts++; post.Visibility == OnlyMe && post.Origin.Widest != OnlyMe {
		i.Imports[at].Unpublished++
	}
}

// LongestTrashedFirst returns the Trash in the order in which it gives way.
func (i *Inventory) LongestTrashedFirst() []Trashed {
	return slices.SortedFunc(slices.Values(i.Trash), func(a, b Trashed) int { return a.At.Compare(b.At) })
}

// TrashAmount sums up the Trash.
func (i *Inventory) TrashAmount() (amount Amount) {
	for _, trashed := range i.Trash {
		amount = amount.Plus(Amount{Posts: 1, Bytes: trashed.Bytes})
	}
	return amount
}

// Size is about how much memory it takes.
func (i *Inventory) Size() int {
	return int(unsafe.Sizeof(*i)) + cap(i.Imports)*int(unsafe.Sizeof(ImportCount{})) + cap(i.Trash)*int(unsafe.Sizeof(Trashed{}))
}
