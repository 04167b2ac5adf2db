package post

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
)

// Prepared is a post that lacks only its id.
type Prepared struct {
	Post  *blog.Post
	Files []blog.File
	// Offer is that of the first upload.
	Offer blog.Offer
	// scratch has what some of the Files are read from.
	scratch []*clip.File
}

// Close removes the temporary files of its clips.
func (p *Prepared) Close() {
	for _, file := range p.scratch {
		file.Close()
	}
}

// Prepare checks a draft and develops its images. The result must be closed.
func (s *Service) Prepare(ctx context.Context, author blog.Login, draft Draft) (*Prepared, error) {
	return s.prepare(ctx, author, draft, false)
}

// PrepareQuickly is Prepare that leaves a clip without its Video if that takes transcoding. Transcode makes it.
func (s *Service) PrepareQuickly(ctx context.Context, author blog.Login, draft Draft) (*Prepared, error) {
	return s.prepare(ctx, author, draft, true)
}

func (s *Service) prepare(ctx context.Context, author blog.Login, draft Draft, isQuick bool) (*Prepared, error) {
	if draft.images() == 0 || draft.images() > blog.MaxImages {
		return nil, blog.Errorf(blog.InvalidParameter, "a post has 1 to %d images, sent as image_binary_format; this has %d", blog.MaxImages, draft.images())
	}
	if err := checkTexts(draft.Caption, draft.Warning, draft.Alts, draft.images()); err != nil {
		return nil, err
	}
	prepared := &Prepared{Post: &blog.Post{Author: author, Caption: draft.Caption, Visibility: draft.Visibility, Cover: draft.Cover}}
	var refused Refusals
	for position, upload := range draft.Uploads {
		err := s.developAny(ctx, prepared, sent{still: upload, clip: draft.Clips[position], withMotion: draft.Motion, isQuick: isQuick})
		if err == nil {
			continue
		}
		if !IsRefusal(err) {
			prepared.Close()
			return nil, err
		}
		refused = append(refused, Refusal{Position: position, Err: err})
	}
	if refused != nil {
		prepared.Close()
		return nil, refused.among(draft.images())
	}
	prepared.Post.Images = withAlts(append(prepared.Post.Images, draft.Staged...), draft.Alts)
	return prepared, nil
}

// IsRefusal reports whether an error is the fault of a file, and so would come again.
func IsRefusal(err error) bool {
	return slices.Contains([]blog.Code{blog.InvalidParameter, blog.TooLarge, blog.UnsupportedFormat, blog.DamagedImage}, blog.CodeOf(err))
}

// Refusal is what is wrong with one of a draft's images.
type Refusal struct {
	Position int
	Err      error
}

// Refusals is the cause when images are refused, and names them all.
type Refusals []Refusal

// Message names each image by its number.
func (r Refusals) Message() string {
	messages := make([]string, len(r))
	for i, refusal := range r {
		messages[i] = fmt.Sprintf("image %d: %s", refusal.Position+1, blog.MessageOf(refusal.Err))
	}
	return strings.Join(messages, "; ")
}

// among returns the error for a draft of so many images. It has the code of the first.
func (r Refusals) among(images int) error {
	code := blog.CodeOf(r[0].Err)
	if images > 1 {
		return blog.Causef(r, code, "%s", r.Message())
	}
	return blog.Recode(r[0].Err, code, r)
}

func (r Refusals) Error() string { return r[0].Err.Error() }

// withAlts returns a copy of images, of which the first have these alt texts.
func withAlts(images []blog.Image, alts []string) []blog.Image {
	images = slices.Clone(images)
	for i := range min(len(alts), len(images)) {
		images[i].Alt = alts[i]
	}
	return images
}

// develop adds a picture's image and files.
func (s *Service) develop(ctx context.Context, to *Prepared, upload []byte, keepsOriginal bool) error {
	if len(upload) == 0 {
		return blog.Errorf(blog.InvalidParameter, "the file is empty")
	}
	photo, err := s.config.Photos.Process(ctx, upload)
	if err != nil {
		return err
	}
	made := blog.Image{BlurHash: photo.BlurHash, Still: !photo.Animated, Details: photo.Details.Encode()}
	position := len(to.Post.Images)
	keep := func(rendition blog.Rendition, file blog.Encoded) {
		*made.Format(rendition) = formatOf(file)
		if made.Stores(rendition) {
			to.Files = append(to.Files, blog.File{FileID: blog.FileID{Position: position, Rendition: rendition}, Data: file.Data})
		}
	}
	keep(blog.Full, photo.Full)
	keep(blog.Thumbnail, photo.Thumbnail)
	if keepsOriginal {
		keep(blog.Original, encodedOf(photo.Format, upload))
	} else if size, isNeeded := largeFromUpload(made, photo.Format); isNeeded {
		large, err := s.config.Photos.Resize(ctx, upload, image.Pt(size.Width, size.Height))
		if err != nil {
			return err
		}
		keep(blog.Large, large)
	}
	if to.Post.Images = append(to.Post.Images, made); position == 0 {
		to.Offer = blog.Offer{Caption: photo.Caption, Alt: photo.Alt}
	}
	return nil
}

// largeFromUpload returns the size that only the upload allows, if there is one.
func largeFromUpload(made blog.Image, upload blog.Format) (_ blog.Size, found bool) {
	made.Original = upload
	size, found := made.Size(blog.Large)
	return size, found && made.SourceOf(blog.Large) == blog.Original
}

func formatOf(file blog.Encoded) blog.Format {
	return blog.Format{ContentType: file.ContentType, Width: file.Width, Height: file.Height, Bytes: len(file.Data), Sum: blog.ChecksumOf(file.Data)}
}

func encodedOf(format blog.Format, data []byte) blog.Encoded {
	return blog.Encoded{ContentType: format.ContentType, Width: format.Width, Height: format.Height, Data: data}
}
