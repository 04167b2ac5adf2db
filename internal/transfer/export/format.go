package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// The names within an export. docs/formats.md describes the format.
const (
	// AccountFile marks its folder as an export.
	AccountFile = "img2web-export.json"
	PageFile    = "index.html"
	// MissingFile is there only if some pictures could not be found.
	MissingFile    = "MISSING.txt"
	PostsFolder    = "posts/"
	PicturesFolder = "pictures/"
	// OriginalsFolder lies within PicturesFolder, whose files an import never posts by themselves.
	OriginalsFolder = PicturesFolder + "originals/"
	// These three have a JSON object on each line, and are there only if they have any.
	LikesFile         = "likes.jsonl"
	CommentsFile      = "comments.jsonl"
	NotificationsFile = "notifications.jsonl"
	AlbumsFile        = "albums.jsonl"
)

// version rises when an export gains data. Every earlier one still opens.
const version = 3

// Account is the content of AccountFile.
type Account struct {
	Version int `json:"version"`
	// Site is the id of the site that made the export.
	Site          string       `json:"site"`
	Login         blog.Login   `json:"login"`
	DisplayName   string       `json:"display_name"`
	Bio           string       `json:"bio"`
	Private       bool         `json:"private"`
	Subscriptions []blog.Login `json:"subscriptions"`
	Followers     []blog.Login `json:"followers"`
	// Requested are the private accounts that have yet to approve.
	Requested []blog.Login `json:"requested"`
	Blocks    []blog.Login `json:"blocks"`
	Mutes     []blog.Login `json:"mutes"`
	Bells     []blog.Login `json:"bells"`
	// Avatar is the path of its file, if there is one.
	Avatar string `json:"avatar,omitzero"`
}

// lists pairs each of the account's lists with where it is kept.
func (a *Account) lists() map[blog.List]*[]blog.Login {
	return map[blog.List]*[]blog.Login{
		blog.Subscription.From(a.Login): &a.Subscriptions,
		blog.Subscription.To(a.Login):   &a.Followers,
		blog.Request.From(a.Login):      &a.Requested,
		blog.Block.From(a.Login):        &a.Blocks,
		blog.Mute.From(a.Login):         &a.Mutes,
		blog.Bell.From(a.Login):         &a.Bells,
	}
}

// Post is the content of a file in PostsFolder.
type Post struct {
	ID         blog.PostID     `json:"id"`
	PostedAt   time.Time       `json:"posted_at"`
	EditedAt   time.Time       `json:"edited_at,omitzero"`
	Caption    string          `json:"caption"`
	Visibility blog.Visibility `json:"visibility"`
	blog.Cover
	Images []Image `json:"images"`
	// Albums has the titles of those of its author's that it is in.
	Albums []string `json:"albums,omitzero"`
}

// Image is one of a Post's pictures.
type Image struct {
	// File is a path from the export's folder.
	File string `json:"file"`
	Alt  string `json:"alt"`
	// Original is the path of the upload as it was sent, if the site kept it.
	Original string `json:"original,omitzero"`
	// Video is the path of its clip, if it moves. Live marks a Live Photo, and Motion is the path of that one's clip as it was sent.
	Video  string `json:"video,omitzero"`
	Live   bool   `json:"live,omitzero"`
	Motion string `json:"motion,omitzero"`
}

// exported are the renditions that an export has.
var exported = []blog.Rendition{blog.Full, blog.Original, blog.Video, blog.Motion}

// path returns the field for one of those.
func (i *Image) path(rendition blog.Rendition) *string {
	return map[blog.Rendition]*string{blog.Full: &i.File, blog.Original: &i.Original, blog.Video: &i.Video, blog.Motion: &i.Motion}[rendition]
}

// ParseAccount reads an AccountFile. The logins that it returns are canonical.
func ParseAccount(data []byte) (account Account, err error) {
	if err := json.Unmarshal(data, &account); err != nil {
		return Account{}, fmt.Errorf("not an export's account: %w", err)
	}
	if account.Version < 1 || account.Version > version {
		return Account{}, fmt.Errorf("the export's format is version %d, and this img2web reads versions 1 to %d", account.Version, version)
	}
	if account.Login, err = blog.ParseLogin(string(account.Login)); err != nil {
		return Account{}, fmt.Errorf("login: %w", err)
	}
	for list, logins := range account.lists() {
		for i, typed := range *logins {
			if (*logins)[i], err = blog.ParseAnyLogin(string(typed)); err != nil {
				return Account{}, fmt.Errorf("%s %d: %w", list.Relation, i+1, err)
			}
		}
	}
	return account, nil
}

// ParsePost reads a file of PostsFolder.
func ParsePost(data []byte) (post Post, err error) {
	if err := json.Unmarshal(data, &post); err != nil {
		return Post{}, fmt.Errorf("not an export's post: %w", err)
	}
	if post.ID.IsZero() || post.PostedAt.IsZero() {
		return Post{}, errors.New("an export's post needs an id and a posted_at")
	}
	if len(post.Images) == 0 || len(post.Images) > blog.MaxImages {
		return Post{}, fmt.Errorf("a post has 1 to %d images; this has %d", blog.MaxImages, len(post.Images))
	}
	return post, nil
}

func describe(stored *blog.Post) Post {
	post := Post{ID: stored.ID, PostedAt: stored.ID.Time(), EditedAt: stored.EditedAt, Caption: stored.Caption, Visibility: stored.Visibility, Cover: stored.Cover}
	for i, image := range stored.Images {
		post.Images = append(post.Images, Image{Alt: image.Alt, Live: image.Clip.Live})
		for _, rendition := range exported {
			folder := PicturesFolder
			if rendition.IsOriginal() {
				folder = OriginalsFolder
			}
			if file := image.Format(rendition); file.Bytes > 0 {
				*post.Images[i].path(rendition) = fmt.Sprintf("%s%s_%d%s", folder, post.stem(), i+1, file.Extension())
			}
		}
	}
	return post
}

// stem begins the names of the post's files. It sorts by date, and holds nothing that a user typed.
func (p Post) stem() string { return p.PostedAt.Format("2006-01-02_150405_") + p.ID.String() }
