package api

import (
	"github.com/img2web/img2web/internal/blog"
)

const millisecondsUTC = "2006-01-02T15:04:05.000Z"

type postJSON struct {
	Login    blog.Login  `json:"login"`
	ID       string      `json:"id"`
	PostedAt string      `json:"posted_at"`
	Caption  string      `json:"caption"`
	Images   []imageJSON `json:"images"`
}

type imageJSON struct {
	URL          string `json:"url"`
	ThumbnailURL string `json:"thumbnail_url"`
	ContentType  string `json:"content_type"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Alt          string `json:"alt"`
	BlurHash     string `json:"blurhash"`
}

func toPostJSON(post *blog.Post) postJSON {
	images := make([]imageJSON, len(post.Images))
	for i, image := range post.Images {
		images[i] = imageJSON{
			URL:          post.Path(blog.FileID{Position: i, Rendition: blog.Full}),
			ThumbnailURL: post.Path(blog.FileID{Position: i, Rendition: blog.Thumbnail}),
			ContentType:  image.Full.ContentType,
			Width:        image.Full.Width,
			Height:       image.Full.Height,
			Alt:          image.Alt,
			BlurHash:     image.BlurHash,
		}
	}
	return postJSON{
		Login:    post.Author,
		ID:       post.ID.String(),
		PostedAt: post.ID.Time().Format(millisecondsUTC),
		Caption:  post.Caption,
		Images:   images,
	}
}

type loginJSON struct {
	Login blog.Login `json:"login"`
	Token string     `json:"token,omitempty"`
}

type profileJSON struct {
	Login       blog.Login `json:"login"`
	DisplayName string     `json:"display_name"`
	Bio         string     `json:"bio"`
}

func toProfileJSON(user blog.User) profileJSON {
	return profileJSON{Login: user.Login, DisplayName: user.DisplayName, Bio: user.Bio}
}
