package compat

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func formatOf(contentType string, width int, data []byte) blog.Format {
	return blog.Format{ContentType: contentType, Width: width, Height: width / 2, Bytes: len(data), Sum: blog.ChecksumOf(data)}
}

var (
	keptFiles = []blog.File{
		{FileID: blog.FileID{Rendition: blog.Full}, Data: bytes.Repeat([]byte("two chunks\x00\xff\n"), store.ChunkBytes/12)},
		{FileID: blog.FileID{Rendition: blog.Thumbnail}, Data: []byte("a thumbnail")},
		{FileID: blog.FileID{Rendition: blog.Original}, Data: []byte("an original")},
		{FileID: blog.FileID{Rendition: blog.Video}, Data: []byte("a clip")},
		{FileID: blog.FileID{Rendition: blog.Motion}, Data: []byte("a clip as it was sent")},
	}
	trashed = blog.Post{
		Author: "lou", ID: id("d1718000-a8a0-11ee-8000-010203040506"), TrashedAt: time.Date(2024, 6, 7, 8, 9, 10, 11e6, time.UTC),
		Images: []blog.Image{{
			Full: formatOf("image/png", 2000, keptFiles[0].Data), Thumbnail: formatOf("image/jpeg", 600, keptFiles[1].Data), Original: formatOf("image/heic", 4000, keptFiles[2].Data),
			Still: true, Details: blog.Details{TakenAt: "2019-07-08T09:10:11+02:00", Camera: "Box No. 2", Exposure: "1/50", Aperture: 11}.Encode(),
			Clip: blog.Clip{Video: formatOf("video/mp4", 1000, keptFiles[3].Data), Seconds: 2.5, Live: true, Motion: formatOf("video/quicktime", 1000, keptFiles[4].Data)},
			Name: blog.ID(id("e2828000-a8a0-11ee-8000-010203040506")),
		}},
	}
)

// fillPhotos also sends a post's files ahead of it, as those that are too large to hold are sent.
func fillPhotos(t *testing.T, s *app.Site) {
	ctx := t.Context()
	_, err := s.Accounts.EditProfile(ctx, blog.User{Login: "lou"}, "lou", account.ProfileEdit{PhotoDetails: new(true)})
	testenv.Check(t, err)
	testenv.Check(t, s.Posts.Insert(ctx, new(trashed), keptFiles))
	ahead, files := testenv.StoredPost("gone", id("f3938000-a8a0-11ee-8000-010203040506"), "", []byte("ahead"))
	files[0].Open = func() io.Reader { return bytes.NewReader(files[1].Data) }
	testenv.Check(t, s.Posts.Insert(ctx, ahead, files))
	if s.Store.OwnStore().Chunks != nil {
		testenv.Check(t, s.Media.KeepSize(ctx, storedTrashed(t, s), blog.FileID{Rendition: blog.Medium}, []byte("a size")))
	}
}

func storedTrashed(t *testing.T, s *app.Site) *blog.Post {
	post, _, err := s.Store.Post(t.Context(), trashed.Author, trashed.ID)
	testenv.Check(t, err)
	return &post
}

func wantPhotos(t *testing.T, s *app.Site) {
	ctx, stored := t.Context(), storedTrashed(t, s)
	for _, want := range keptFiles {
		got, err := s.Posts.File(ctx, stored, want.FileID)
		testenv.Check(t, err)
		wantEqual(t, "the "+string(want.Rendition)+" is as it was", bytes.Equal(got, want.Data), true)
	}
	if s.Store.OwnStore().Chunks != nil {
		size, err := s.Media.KeptSize(ctx, stored, blog.FileID{Rendition: blog.Medium})
		testenv.Check(t, err)
		wantEqual(t, "a size in chunks", string(size), "a size")
	}
	// Where the files are depends on the store, and a restore names them anew.
	stored.Images = slices.Clone(stored.Images)
	stored.Images[0].Media, stored.Images[0].OriginalMedia, stored.Images[0].Name = "", "", trashed.Images[0].Name
	wantEqual(t, "the post in the trash", *stored, trashed)
	lou, err := s.Store.User(ctx, "lou")
	testenv.Check(t, err)
	wantEqual(t, "photo_details", lou.PhotoDetails, new(true))
}
