package backup

import (
	"context"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

var postSection = section{blank: func() record { return &postRecord{} }, dump: dumpPosts}

// postRecord is followed by its files: each image's full size, then its thumbnail, and after all those any originals.
type postRecord struct {
	Author     blog.Login      `json:"author"`
	ID         blog.PostID     `json:"id"`
	Deleted    bool            `json:"deleted,omitzero"`
	Undone     bool            `json:"undone,omitzero"`
	Caption    string          `json:"caption,omitzero"`
	Visibility blog.Visibility `json:"visibility,omitzero"`
	blog.Cover
	EditedAt  time.Time           `json:"edited_at,omitzero"`
	Origin    blog.Origin         `json:"origin,omitzero"`
	Images    []imageRecord       `json:"images,omitzero"`
	Originals []blog.OriginalFile `json:"originals,omitzero"`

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

// recordOfPost takes the files in the order of post.AllFileIDs.
func recordOfPost(post *blog.Post, files []blog.File) *postRecord {
	r := &postRecord{
		Author: post.Author, ID: post.ID, Caption: post.Caption,
		Visibility: post.Visibility, Cover: post.Cover, EditedAt: post.EditedAt, Origin: post.Origin, files: files,
	}
	for i, image := range post.Images {
		// The sizes frame the files, so they must be the true ones.
		image.Full.Bytes, image.Thumbnail.Bytes = len(files[2*i].Data), len(files[2*i+1].Data)
		r.Images = append(r.Images, imageRecord{Full: fileRecord(image.Full), Thumbnail: fileRecord(image.Thumbnail), Alt: image.Alt, BlurHash: image.BlurHash})
	}
	for _, file := range files[2*len(post.Images):] {
		r.Originals = append(r.Originals, blog.OriginalFile{ContentType: post.Format(file.FileID).ContentType, Bytes: len(file.Data)})
	}
	return r
}

func (r *postRecord) post() *blog.Post {
	post := &blog.Post{
		Author: r.Author, ID: r.ID, Deleted: r.Deleted, Undone: r.Undone, Caption: r.Caption,
		Visibility: r.Visibility, Cover: r.Cover, EditedAt: r.EditedAt, Origin: r.Origin,
	}
	for _, image := range r.Images {
		post.Images = append(post.Images, blog.Image{Full: blog.Format(image.Full), Thumbnail: blog.Format(image.Thumbnail), Alt: image.Alt, BlurHash: image.BlurHash})
	}
	if len(r.Originals) > 0 {
		post.Originals = &blog.Originals{Files: r.Originals}
	}
	return post
}

func (*postRecord) kind() string          { return "post" }
func (r *postRecord) users() []blog.Login { return []blog.Login{r.Author} }

func (r *postRecord) carried() (files [][]byte) {
	for _, file := range r.files {
		files = append(files, file.Data)
	}
	return files
}

func (r *postRecord) load(next func(size int) ([]byte, error)) error {
	post := r.post()
	for _, id := range post.AllFileIDs() {
		data, err := next(post.Format(id).Bytes)
		if err != nil {
			return err
		}
		r.files = append(r.files, blog.File{FileID: id, Data: data})
	}
	return nil
}

func (r *postRecord) check() error {
	post := r.post()
	if post.ID.IsZero() || post.Deleted != (len(post.Images) == 0) || len(post.Images) > blog.MaxImages {
		return fmt.Errorf("a post needs an id and, unless it is deleted, 1 to %d images", blog.MaxImages)
	}
	room := blog.MaxPostBytes
	for _, file := range post.FileIDs() {
		size := post.Format(file).Bytes
		if size < 0 || size > room {
			return fmt.Errorf("a post's files must come to no more than %d MiB", blog.MaxPostBytes>>20)
		}
		room -= size
	}
	for _, original := range r.Originals {
		if len(r.Originals) != len(r.Images) || original.Bytes < 0 || original.Bytes > blog.MaxUploadBytes || original.Extension() == "" {
			return fmt.Errorf("a post's originals are a picture for each image, of up to %d MiB", blog.MaxUploadBytes>>20)
		}
	}
	return nil
}

func dumpPosts(ctx context.Context, d *dump) error {
	return d.eachPost(ctx, func(ctx context.Context, post *blog.Post) error {
		files, err := d.files(ctx, post)
		// A deleted post's mark is kept, so that an import that is run again does not revive it.
		if post.Deleted || blog.CodeOf(err) == blog.NotFound {
			return d.write(&postRecord{Author: post.Author, ID: post.ID, Deleted: true, Undone: post.Undone, Origin: post.Origin})
		}
		if err != nil {
			return fmt.Errorf("post %s of %q: %w", post.ID, post.Author, err)
		}
		return d.write(recordOfPost(post, files))
	})
}

func (r *postRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	post := r.post()
	stored, found, err := to.Store.Post(ctx, post.Author, post.ID)
	switch {
	case err != nil:
		return false, err
	case stored.Deleted, found && (post.Deleted || to.checkFiles(ctx, &stored) == nil), !to.admits(r):
		return false, nil
	case post.Deleted:
		return true, to.Store.AddPost(ctx, &blog.Post{Author: post.Author, ID: post.ID, Media: blog.InDatabase, Deleted: true, Undone: post.Undone, Origin: post.Origin}, nil)
	}
	if err := to.Posts.Restore(ctx, post, r.files, !found); err != nil {
		return true, err
	}
	if !found {
		return true, nil
	}
	// The post was here and its files were lost. It goes on looking for them in the store that it names.
	if err := to.checkFiles(ctx, &stored); err != nil {
		flags := "--media " + stored.Media
		if stored.Originals != nil {
			flags += " --originals " + stored.Originals.Media
		}
		return false, fmt.Errorf("post %s of %q is here without its files; restore with %s: %w", post.ID, post.Author, flags, err)
	}
	return true, nil
}

// checkFiles does not mind a post that has just been deleted.
func (r *restore) checkFiles(ctx context.Context, post *blog.Post) error {
	if _, err := r.files(ctx, post); blog.CodeOf(err) != blog.NotFound {
		return err
	}
	return nil
}
