package testenv

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os/exec"
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

// Picture returns a small PNG that differs for each seed. It has no metadata,
// so a site serves it back byte for byte.
func Picture(seed int) []byte { return Noise(seed, 16, 12) }

// Noise returns an opaque PNG that does not compress: three bytes a pixel.
func Noise(seed, width, height int) []byte {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range picture.Pix {
		if picture.Pix[i] = byte(random.Uint32()); i%4 == 3 {
			picture.Pix[i] = 0xff
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// StoredPost returns a one-image post and its files, to put straight into a store.
func StoredPost(author blog.Login, id blog.PostID, caption string, data []byte) (*blog.Post, []blog.File) {
	format := blog.Format{ContentType: "image/png", Width: 16, Height: 12, Bytes: len(data), Sum: blog.ChecksumOf(data)}
	post := &blog.Post{ID: id, Author: author, Caption: caption, Images: []blog.Image{
		{Full: format, Thumbnail: format, BlurHash: "L6PZfSi_.AyE_3t7t7R**0o#DgR4", Media: blog.InDatabase},
	}}
	var files []blog.File
	for _, file := range post.FileIDs() {
		files = append(files, blog.File{FileID: file, Data: data})
	}
	return post, files
}

// StoredUser returns an account without a password, to put straight into a store.
func StoredUser(login blog.Login) blog.User {
	return blog.User{Login: login, Standing: blog.Active, Revision: rand.Int64()}
}

// Photo returns a JPEG with some detail, which differs for each seed, and has these exiftool tags, such as -Model=Box.
func Photo(t testing.TB, seed, width, height int, tags ...string) []byte {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	picture := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
	for i := range picture.Y {
		picture.Y[i] = byte(40 + (i%width+i/width)/40%160 + random.IntN(24))
	}
	for i := range picture.Cb {
		picture.Cb[i], picture.Cr[i] = byte(100+seed%50), 140
	}
	var file bytes.Buffer
	Check(t, jpeg.Encode(&file, picture, &jpeg.Options{Quality: 90}))
	if tags == nil {
		return file.Bytes()
	}
	tagger := exec.CommandContext(t.Context(), Tool(t, "exiftool"), append(tags, "-")...)
	tagger.Stdin = &file
	tagged, err := tagger.Output()
	Check(t, err)
	return tagged
}
