package store

import (
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Seconds is how a store keeps a time that may be absent: as seconds since 1970, or 0.
func Seconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

// Time is the reverse of Seconds.
func Time(seconds int64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).UTC()
}

// IDText is how a store keeps an id that may be absent: as text, which may be empty.
func IDText[ID blog.ID | blog.PostID](either ID) string {
	id := blog.ID(either)
	if id.IsZero() {
		return ""
	}
	return id.String()
}

// ID is the reverse of IDText.
func ID(text string) blog.ID {
	id, _ := blog.ParseID(text) // What is no id gives the zero one.
	return id
}

// PostID is ID for a post.
func PostID(text string) blog.PostID { return blog.PostID(ID(text)) }

// Milliseconds is Seconds for a time that is kept more finely.
func Milliseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// TimeOfMilliseconds is the reverse of Milliseconds.
func TimeOfMilliseconds(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

// Visibility reads a stored one. A post from before there were any is public, and one that is not known is for its author alone.
func Visibility(text string) blog.Visibility {
	visibility, _ := blog.ParseVisibility(text)
	return visibility
}

// EditedColumns returns the columns of images that an edit sets, and their values. It leaves out alts and images, which each store keeps in its own way.
func EditedColumns(edit blog.Edit) map[string]any {
	columns := map[string]any{}
	if edit.Caption != nil {
		columns["caption"] = *edit.Caption
	}
	if edit.Visibility != nil {
		columns["visibility"] = edit.Visibility.String()
	}
	if edit.Sensitive != nil {
		columns["sensitive"] = *edit.Sensitive
	}
	if edit.Warning != nil {
		columns["warning"] = *edit.Warning
	}
	if edit.EditedAt != nil {
		columns["edited_at"] = Milliseconds(*edit.EditedAt)
	}
	if edit.TrashedAt != nil {
		columns["trashed_at"] = Milliseconds(*edit.TrashedAt)
	}
	if edit.Hold {
		columns["held"] = true
	}
	if edit.Origin != nil {
		columns["origin"] = edit.Origin.Encode()
	}
	return columns
}

// RefText is how a store keeps a post's RepostOf: as its id, a space and its author, or empty.
func RefText(ref *blog.PostRef) string {
	if ref == nil {
		return ""
	}
	return ref.ID.String() + " " + string(ref.Author)
}

// Ref is the reverse of RefText.
func Ref(text string) *blog.PostRef {
	id, author, isSet := strings.Cut(text, " ")
	if !isSet {
		return nil
	}
	return &blog.PostRef{Author: blog.Login(author), ID: PostID(id)}
}
