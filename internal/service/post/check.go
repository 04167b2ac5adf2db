package post

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/platform/changes"
)

// soundFile is File for bytes that match their checksum.
func (s *Service) soundFile(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error) {
	data, err := s.File(ctx, post, file)
	if err != nil {
		return nil, err
	}
	if !post.Format(file).Admits(blog.ChecksumOf(data)) {
		return nil, lost(post, file, blog.ErrDamaged)
	}
	return data, nil
}

// Check reads a post's files against their checksums. A post from before there were any gets
// them, and all else that its files say. One that is deleted meanwhile has no damage.
func (s *Service) Check(ctx context.Context, post *blog.Post) ([]blog.Damage, error) {
	damages, described := s.check(ctx, post)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if described == nil {
		return damages, nil
	}
	describe := func(ctx context.Context) error { return s.config.Store.DescribePost(ctx, described) }
	return nil, changes.Write(ctx, s.config.Notices, describe, changeOf(post))
}

// check returns no described post unless it lacked checksums, and all its files could be read.
func (s *Service) check(ctx context.Context, post *blog.Post) (damages []blog.Damage, described *blog.Post) {
	described = new(*post)
	described.Images = slices.Clone(post.Images)
	for _, file := range post.FileIDs() {
		var err error
		if post.Format(file).Sum.IsZero() {
			err = s.describe(ctx, described, file)
		} else {
			err = s.checkFile(ctx, post, file)
		}
		if blog.CodeOf(err) == blog.NotFound {
			return nil, nil
		}
		if err != nil {
			damages = append(damages, blog.Damage{Post: post.Ref(), FileID: file, Cause: err})
		}
	}
	if damages != nil || slices.Equal(described.Images, post.Images) {
		return damages, nil
	}
	return nil, described
}

func (s *Service) checkFile(ctx context.Context, post *blog.Post, file blog.FileID) error {
	sum := blog.NewSummer()
	if _, err := io.Copy(sum, s.Open(ctx, post, file).Whole()); err != nil {
		return err
	}
	if sum.Checksum() != post.Format(file).Sum {
		return lost(post, file, blog.ErrDamaged)
	}
	return nil
}

// describe fills in what an older post does not say of one of its files.
func (s *Service) describe(ctx context.Context, post *blog.Post, file blog.FileID) error {
	data, err := s.File(ctx, post, file)
	if err != nil {
		return err
	}
	Describe(&post.Images[file.Position], file.Rendition, data)
	return nil
}

// Describe notes in an image what one of its files says. A file that this release cannot parse gives only its checksum.
func Describe(image *blog.Image, rendition blog.Rendition, data []byte) {
	format := image.Format(rendition)
	format.Bytes, format.Sum = len(data), blog.ChecksumOf(data)
	about, err := photo.Describe(data)
	if err != nil {
		return
	}
	if rendition == blog.Full {
		image.Still = !about.Animated
	}
	if rendition == blog.Original {
		format.ContentType, format.Width, format.Height = about.Format.ContentType, about.Format.Width, about.Format.Height
		image.Details = about.Details.Encode()
	}
}

// Safety is how well a site's pictures are looked after.
type Safety struct {
	BackedUpAt time.Time `json:"backed_up_at,omitzero"`
	CheckedAt  time.Time `json:"checked_at,omitzero"`
	// Hurt names up to blog.MaxHurt posts that have a missing or damaged file.
	Hurt []blog.PostRef `json:"hurt,omitzero"`
}

// Safety is for an admin.
func (s *Service) Safety(ctx context.Context, viewer blog.User) (Safety, error) {
	if err := viewer.CheckAdmin(); err != nil {
		return Safety{}, err
	}
	site, err := s.config.Store.Site(ctx)
	return Safety{BackedUpAt: site.BackedUpAt, CheckedAt: site.Check.FinishedAt, Hurt: site.Check.Hurt}, err
}
