package api

import (
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/view"
)

const millisecondsUTC = "2006-01-02T15:04:05.000Z"

type postJSON struct {
	Login      blog.Login      `json:"login"`
	ID         string          `json:"id"`
	PostedAt   string          `json:"posted_at"`
	EditedAt   string          `json:"edited_at"`
	Caption    string          `json:"caption"`
	Visibility blog.Visibility `json:"visibility"`
	Sensitive  bool            `json:"sensitive"`
	Warning    string          `json:"warning"`
	Pending    bool            `json:"pending,omitzero"`
	Images     []imageJSON     `json:"images"`
}

type postRefJSON struct {
	Login blog.Login  `json:"login"`
	ID    blog.PostID `json:"id"`
}

type imageJSON struct {
	URL          string              `json:"url"`
	ThumbnailURL string              `json:"thumbnail_url"`
	ContentType  string              `json:"content_type"`
	Width        int                 `json:"width"`
	Height       int                 `json:"height"`
	Alt          string              `json:"alt"`
	BlurHash     string              `json:"blurhash"`
	Sizes        []sizeJSON          `json:"sizes"`
	Details      blog.EncodedDetails `json:"details"`
	Video        videoJSON           `json:"video,omitzero"`
}

type videoJSON struct {
	URL         string  `json:"url"`
	ContentType string  `json:"content_type"`
	Seconds     float32 `json:"seconds"`
	Live        bool    `json:"live"`
}

type sizeJSON struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	URL    string `json:"url"`
}

// postStyle is all that a post's JSON depends on besides the post.
type postStyle struct {
	// origin starts the address of each picture, and query ends it.
	origin, query string
	withDetails   bool
}

func toPostJSON(content blog.Content, images []blog.Image, style postStyle) postJSON {
	shown := postJSON{
		Login:      content.Author,
		ID:         content.ID.String(),
		PostedAt:   content.ID.Time().Format(millisecondsUTC),
		Caption:    content.Caption,
		Visibility: content.Visibility,
		Sensitive:  content.Sensitive,
		Warning:    content.Warning,
		Pending:    content.Pending,
		Images:     make([]imageJSON, len(images)),
	}
	if !content.EditedAt.IsZero() {
		shown.EditedAt = content.EditedAt.Format(millisecondsUTC)
	}
	address := func(position int, rendition blog.Rendition) string {
		return style.origin + content.Path(blog.FileID{Position: position, Rendition: rendition}) + style.query
	}
	for i, image := range images {
		shown.Images[i] = imageJSON{
			URL:          address(i, blog.Full),
			ThumbnailURL: address(i, blog.Thumbnail),
			ContentType:  image.Full.ContentType,
			Width:        image.Full.Width,
			Height:       image.Full.Height,
			Alt:          image.Alt,
			BlurHash:     image.BlurHash,
		}
		for _, size := range image.Sizes() {
			shown.Images[i].Sizes = append(shown.Images[i].Sizes, sizeJSON{Width: size.Width, Height: size.Height, URL: address(i, size.Rendition)})
		}
		if image.IsClip() {
			shown.Images[i].Video = videoJSON{URL: address(i, blog.Video), ContentType: image.Clip.Video.ContentType, Seconds: image.Clip.Seconds, Live: image.Clip.Live}
		}
		if style.withDetails {
			shown.Images[i].Details = image.Details
		}
	}
	return shown
}

type loginJSON struct {
	Login blog.Login `json:"login"`
	Token string     `json:"token,omitempty"`
}

type profileJSON struct {
	Login         blog.Login `json:"login"`
	DisplayName   string     `json:"display_name"`
	Bio           string     `json:"bio"`
	Role          string     `json:"role"`
	JoinedAt      string     `json:"joined_at"`
	Private       bool       `json:"private"`
	PhotoDetails  bool       `json:"photo_details"`
	AvatarURL     string     `json:"avatar_url"`
	Posts         int        `json:"posts"`
	Followers     int        `json:"followers"`
	Subscriptions int        `json:"subscriptions"`
	// These two are for the user alone.
	Language   *string `json:"language,omitempty"`
	OnlyChosen *bool   `json:"only_chosen,omitempty"`
	// Relation is for a request that has a caller.
	Relation *relationJSON `json:"relation,omitempty"`
}

type relationJSON struct {
	Subscribed bool `json:"subscribed"`
	Requested  bool `json:"requested"`
	FollowsYou bool `json:"follows_you"`
	Blocked    bool `json:"blocked"`
	Muted      bool `json:"muted"`
}

func toProfileJSON(p view.Profile, caller blog.User) profileJSON {
	shown := profileJSON{
		Login: p.Login, DisplayName: p.DisplayName, Bio: p.Bio, Private: p.Private, PhotoDetails: p.SharesDetails, AvatarURL: p.AvatarPath(),
		Role: p.Role.String(), Posts: p.Posts, Followers: p.Followers, Subscriptions: p.Subscriptions,
	}
	if !p.JoinedAt.IsZero() {
		shown.JoinedAt = p.JoinedAt.Format(millisecondsUTC)
	}
	if caller.Login == p.Login {
		shown.Language, shown.OnlyChosen = &p.Language, &p.OnlyChosen
	}
	if caller.Login != "" {
		shown.Relation = &relationJSON{Subscribed: p.Subscribed, Requested: p.Requested, FollowsYou: p.FollowsViewer, Blocked: p.Blocked, Muted: p.Muted}
	}
	return shown
}
