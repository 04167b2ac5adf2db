// Package backup writes a whole site to one file and reads it back, whatever
// the stores on either side. docs/backup.md describes the format.
package backup

import (
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const (
	// signature starts the first line, and the version ends it.
	signature = "img2web backup "
	version   = 1
	// checksumLabel starts the last line, and the SHA-256 of all before that line ends it.
	checksumLabel = "sha256 "
	// maxLineBytes holds a post whose every character JSON has to escape.
	maxLineBytes = 128 << 10
)

// record is one line of JSON, with one field set. These types are the stored
// format, which leaves those of package blog free to change.
type record struct {
	Site         *siteRecord         `json:"site,omitzero"`
	User         *userRecord         `json:"user,omitzero"`
	Subscription *subscriptionRecord `json:"subscription,omitzero"`
	Post         *postRecord         `json:"post,omitzero"`
}

type siteRecord struct {
	ID      string    `json:"id"`
	TakenAt time.Time `json:"taken_at"`
}

type userRecord struct {
	Login        blog.Login    `json:"login"`
	Standing     blog.Standing `json:"standing"`
	DisplayName  string        `json:"display_name,omitzero"`
	Bio          string        `json:"bio,omitzero"`
	Admin        bool          `json:"admin,omitzero"`
	PasswordHash string        `json:"password_hash,omitzero"`
}

type subscriptionRecord struct {
	Reader blog.Login `json:"reader"`
	Author blog.Login `json:"author"`
}

// postRecord is followed by its files: each image's full size, then its thumbnail.
type postRecord struct {
	Author  blog.Login    `json:"author"`
	ID      blog.PostID   `json:"id"`
	Deleted bool          `json:"deleted,omitzero"`
	Caption string        `json:"caption,omitzero"`
	Images  []imageRecord `json:"images,omitzero"`

	files []blog.File
}

type imageRecord struct {
	Full      fileRecord `json:"full"`
	Thumbnail fileRecord `json:"thumbnail"`
	Alt       string     `json:"alt,omitzero"`
	BlurHash  string     `json:"blurhash"`
}

type fileRecord struct {
	ContentType string `json:"content_type"`
	Width       int    `json:"width"`
	Height      int    `json:"height"`
	Bytes       int    `json:"bytes"`
}

// recordOfUser counts a deletion that is under way as done.
func recordOfUser(u blog.User) *userRecord {
	if !u.Exists() {
		return &userRecord{Login: u.Login, Standing: blog.Deleted}
	}
	return &userRecord{Login: u.Login, Standing: u.Standing, DisplayName: u.DisplayName, Bio: u.Bio, Admin: u.Admin, PasswordHash: u.PasswordHash}
}

func (r *userRecord) user() blog.User {
	return blog.User{Login: r.Login, Standing: r.Standing, DisplayName: r.DisplayName, Bio: r.Bio, Admin: r.Admin, PasswordHash: r.PasswordHash}
}

// recordOfPost takes the files in the order of post.FileIDs.
func recordOfPost(post *blog.Post, files []blog.File) *postRecord {
	r := &postRecord{Author: post.Author, ID: post.ID, Deleted: post.Deleted, Caption: post.Caption, files: files}
	for i, image := range post.Images {
		// The sizes frame the files, so they must be the true ones.
		image.Full.Bytes, image.Thumbnail.Bytes = len(files[2*i].Data), len(files[2*i+1].Data)
		r.Images = append(r.Images, imageRecord{Full: fileRecord(image.Full), Thumbnail: fileRecord(image.Thumbnail), Alt: image.Alt, BlurHash: image.BlurHash})
	}
	return r
}

func (r *postRecord) post() *blog.Post {
	post := &blog.Post{Author: r.Author, ID: r.ID, Deleted: r.Deleted, Caption: r.Caption}
	for _, image := range r.Images {
		post.Images = append(post.Images, blog.Image{Full: blog.Format(image.Full), Thumbnail: blog.Format(image.Thumbnail), Alt: image.Alt, BlurHash: image.BlurHash})
	}
	return post
}

// Tally counts records, apart from the marks of deleted users and posts.
type Tally struct {
	Users, Subscriptions, Posts int
	// Bytes is the size of the posts' files.
	Bytes int64
}

func (t *Tally) add(r record) {
	switch {
	case r.User != nil && r.User.Standing != blog.Deleted:
		t.Users++
	case r.Subscription != nil:
		t.Subscriptions++
	case r.Post != nil && !r.Post.Deleted:
		t.Posts++
		t.Bytes += int64(r.Post.post().Bytes())
	}
}
