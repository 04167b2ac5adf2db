package upload

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

// Address is where an upload's Full, Thumbnail or Video is served, under a front's prefix. It is signed, since apps send no token for pictures.
func Address(upload blog.Upload, rendition blog.Rendition, signer post.Signer) string {
	name := upload.ID.String() + upload.Full.Extension()
	if rendition != blog.Full && !isOlder(upload) {
		name = upload.ID.String() + "-" + string(rendition) + upload.Format(rendition).Extension()
	}
	return url.PathEscape(string(upload.Login)) + "/" + name + signer.Query(subject(upload.Login, name))
}

func subject(owner blog.Login, name string) string { return "upload " + string(owner) + " " + name }

// isOlder reports whether an upload is from before version 3 of the schema, and so has its one file in its row.
func isOlder(upload blog.Upload) bool { return upload.Name.IsZero() }

// IsCrowded reports whether others are waiting for the memory that Send holds.
func (s *Service) IsCrowded() bool { return s.reading.Waiting() > 0 || s.config.Posts.IsCrowded() }

// Send gives a file to whoever holds its Address. The bytes count against a bound until send returns.
func (s *Service) Send(ctx context.Context, signature string, owner blog.Login, name string, send func(contentType string, content io.ReadSeeker)) error {
	viewer, err := s.config.Posts.SignedViewer(ctx, signature, subject(owner, name))
	if err != nil {
		return err
	}
	file := blog.FileID{Rendition: blog.Full}
	name = strings.TrimSuffix(name, path.Ext(name))
	for _, rendition := range []blog.Rendition{blog.Thumbnail, blog.Video} {
		if id, found := strings.CutSuffix(name, "-"+string(rendition)); found {
			name, file.Rendition = id, rendition
		}
	}
	id, err := blog.ParseID(name)
	if err != nil {
		return err
	}
	upload, err := s.Get(ctx, viewer.Login, id)
	if err != nil {
		return err
	}
	format := upload.Format(file.Rendition)
	if format.IsVideo() {
		return s.config.Posts.Stream(ctx, upload.Holder(), file, func(content *post.Reader) error {
			send(format.ContentType, content)
			return content.Err()
		})
	}
	leave, err := s.reading.Enter(ctx, int64(format.Bytes))
	if err != nil {
		return err
	}
	defer leave()
	data, err := s.read(ctx, upload, file)
	if err != nil {
		return err
	}
	send(format.ContentType, bytes.NewReader(data))
	return nil
}

func (s *Service) read(ctx context.Context, upload blog.Upload, file blog.FileID) ([]byte, error) {
	if !isOlder(upload) {
		return s.config.Posts.File(ctx, upload.Holder(), file)
	}
	data, err := s.config.Store.UploadData(ctx, upload.Login, upload.ID)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, errNoUpload
	}
	return data, nil
}

// staged returns an upload's image, with its files stored.
func (s *Service) staged(ctx context.Context, upload blog.Upload) (blog.Image, error) {
	if !isOlder(upload) {
		return upload.Image, nil
	}
	data, err := s.read(ctx, upload, blog.FileID{Rendition: blog.Full})
	if err != nil {
		return blog.Image{}, err
	}
	prepared, err := s.config.Posts.Prepare(ctx, upload.Login, post.Draft{Uploads: [][]byte{data}, Alts: []string{upload.Alt}})
	if err != nil {
		return blog.Image{}, err
	}
	return s.config.Posts.Stage(ctx, prepared, upload.ID)
}
