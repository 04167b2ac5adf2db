package blog

import (
	"time"
	"unsafe"
)

// Post is everything about a post but its images' bytes. Posts that come from
// a feed are shared between readers and must not be changed.
type Post struct {
	ID         PostID
	Author     Login
	Caption    string
	Images     []Image
	Visibility Visibility
	Cover
	// EditedAt is when its texts or its cover last changed, in whole milliseconds and UTC, or zero.
	EditedAt time.Time
	// Origin is zero unless an import made it. Remains keep it.
	Origin Origin
	// TrashedAt is when its author moved it to the trash, in whole milliseconds and UTC, or zero.
	TrashedAt time.Time
	// Held keeps the post from others until a moderator has released it.
	Held bool
	// Deleted marks the remains of a post, which have no caption and no images.
	Deleted bool
	// Undone marks remains that an import took back, and may therefore post anew.
	Undone bool
	// Receipt holds the hashes of the Idempotency-Key that made the post, if any, and of what was sent.
	Receipt string
	// URI names a post from another server there.
	URI string
	// RepostOf marks a row that is no post, but its author's repost of that one.
	RepostOf *PostRef
	// Via is never stored. It is set on a copy of a post that is in a list for that repost.
	Via *PostRef
}

// Place is what the post is sorted by in its list.
func (p *Post) Place() PostRef {
	if p.Via != nil {
		return *p.Via
	}
	return p.Ref()
}

// InTrash reports whether its author has deleted the post, and can still bring it back.
func (p *Post) InTrash() bool { return !p.Deleted && !p.TrashedAt.IsZero() }

// IsGone reports whether the row has no post to show: it is deleted, in the trash, or only a repost.
func (p *Post) IsGone() bool { return p.Deleted || p.InTrash() || p.RepostOf != nil }

// IsShared reports whether the post is there, and meant for anyone besides its author.
func (p *Post) IsShared() bool { return p.Visibility != OnlyMe && !p.IsGone() }

// IsPending reports whether the post waits for a moderator.
func (p *Post) IsPending() bool { return p.Held && p.IsShared() }

// Reach is the post's visibility as review narrows it.
func (p *Post) Reach() Visibility {
	if p.Held {
		return OnlyMe
	}
	return p.Visibility
}

// Size is about how much memory the post takes.
func (p *Post) Size() int {
	const stringSlack = 8 // for the allocator's rounding
	total := int(unsafe.Sizeof(*p)) + len(p.Caption) + len(p.Warning) + len(p.Receipt) + len(p.URI) + 2*stringSlack + cap(p.Images)*int(unsafe.Sizeof(Image{}))
	for i := range p.Images {
		image := &p.Images[i]
		total += len(image.Alt) + len(image.Source) + len(image.BlurHash) + len(image.Details) + len(image.Media) + len(image.OriginalMedia) +
			len(image.Full.ContentType) + len(image.Thumbnail.ContentType) + len(image.Original.ContentType) + 8*stringSlack
	}
	return total
}

// Alts lists the images' alt texts in order.
func (p *Post) Alts() []string {
	alts := make([]string, len(p.Images))
	for i, image := range p.Images {
		alts[i] = image.Alt
	}
	return alts
}

// Content is all that a post shows but its images. It is comparable, so what is made from it alone can be cached under it.
type Content struct {
	PostRef
	Caption    string
	Visibility Visibility
	Cover
	EditedAt time.Time
	Pending  bool
}

// Content returns the post's.
func (p *Post) Content() Content {
	return Content{PostRef: p.Ref(), Caption: p.Caption, Visibility: p.Visibility, Cover: p.Cover, EditedAt: p.EditedAt, Pending: p.IsPending()}
}

// IsListed reports whether the post belongs in Everyone and under its tags, if its author does.
func (p *Post) IsListed() bool { return p.Reach() == Public && !p.IsGone() && p.URI == "" }

// ListedTags are the tags on whose pages the post can be.
func (p *Post) ListedTags() []Tag {
	if !p.IsListed() {
		return nil
	}
	return Tags(p.Caption)
}

// ByTag sorts posts by the tags in their captions.
func ByTag(posts []Post) map[Tag][]PostRef {
	tagged := map[Tag][]PostRef{}
	for i := range posts {
		for _, tag := range Tags(posts[i].Caption) {
			tagged[tag] = append(tagged[tag], posts[i].Ref())
		}
	}
	return tagged
}

// Edit is a change to a post. A nil field is left as it is.
type Edit struct {
	Caption    *string
	Alts       []string
	Visibility *Visibility
	Sensitive  *bool
	Warning    *string
	// These are not for the author to choose. Images leaves the alt texts as they are.
	EditedAt, TrashedAt *time.Time
	Origin              *Origin
	Images              []Image
	// Hold sets Held. No edit clears it.
	Hold bool
}

// Span selects up to Limit consecutive rows of one author, deleted ones
// included: the newest that are older than From or, if Ascending, the oldest
// that are newer. A zero From starts at the newest.
type Span struct {
	From      PostID
	Ascending bool
	Limit     int
}

// PostRef names a post.
type PostRef struct {
	Author Login  `json:"author"`
	ID     PostID `json:"id"`
}

// Ref names the post.
func (p *Post) Ref() PostRef { return PostRef{Author: p.Author, ID: p.ID} }
