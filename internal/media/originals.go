package media

import (
	"context"
	"errors"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

// ErrNoOriginalsStore refuses a post that comes with originals, as from a backup, on a site that keeps none.
var ErrNoOriginalsStore = errors.New("a post has originals; say where to keep them with --originals")

// DescribeOriginals implements post.Media.
func (s *Stores) DescribeOriginals(uploads [][]byte) (*blog.Originals, error) {
	if s.originals == nil {
		return nil, nil
	}
	var originals blog.Originals
	for _, upload := range uploads {
		file, err := format.Parse(upload)
		if err != nil {
			return nil, err
		}
		originals.Files = append(originals.Files, blog.OriginalFile{ContentType: "image/" + strings.ToLower(file.Name), Bytes: len(upload)})
	}
	return &originals, nil
}

// PutOriginals implements post.Media. They have no fallback: a post is refused rather than made without them.
func (s *Stores) PutOriginals(ctx context.Context, post *blog.Post, files []blog.File) (string, error) {
	if s.originals == nil {
		return "", ErrNoOriginalsStore
	}
	return s.originals.String(), outage(s.originals.put(ctx, post, files))
}

// ProbeOriginals fails if the site keeps originals, and their store does not work.
func (s *Stores) ProbeOriginals(ctx context.Context) (err error) {
	if s.originals != nil {
		_, err = s.originals.probe(ctx)
	}
	return err
}
