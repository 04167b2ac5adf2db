package web

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/img2web/img2web/internal/blog"
)

// card is a post as the templates see one.
type card struct {
	*blog.Post
	By  person
	now time.Time
}

func (h *handler) cardsBy(author blog.User, posts ...*blog.Post) []card {
	cards := make([]card, len(posts))
	for i, post := range posts {
		cards[i] = card{Post: post, By: person{author}, now: h.Now()}
	}
	return cards
}

func (c card) PagePath() string { return postPath(c.Post) }

// AppPath is what the post's forms are under.
func (c card) AppPath() string {
	return "/app/posts/" + url.PathEscape(string(c.Author)) + "/" + c.ID.String()
}

func postPath(post *blog.Post) string { return profilePath(post.Author) + "/" + post.ID.String() }

func (c card) Timestamp() string { return c.ID.Time().Format(time.RFC3339) }

// Age is relative for a week, and a date from then on.
func (c card) Age() string {
	switch posted := c.ID.Time(); {
	case c.now.Sub(posted) < time.Minute:
		return "just now"
	case c.now.Sub(posted) < 7*day:
		return humanize.RelTime(posted, c.now, "ago", "")
	default:
		return posted.Format("2 Jan 2006")
	}
}

// Headline is the start of the caption, on one line.
func (c card) Headline() string {
	const maxLength = 80
	line, _, _ := strings.Cut(strings.TrimSpace(c.Caption), "\n")
	switch letters := []rune(strings.TrimSpace(line)); {
	case len(letters) == 0:
		return "A post by " + c.By.Name()
	case len(letters) > maxLength:
		return string(letters[:maxLength-1]) + "…"
	default:
		return string(letters)
	}
}

func (c card) Pictures() []picture {
	pictures := make([]picture, len(c.Images))
	for i, image := range c.Images {
		pictures[i] = picture{
			Image:         image,
			Number:        i + 1,
			FullPath:      c.Path(blog.FileID{Position: i, Rendition: blog.Full}),
			ThumbnailPath: c.Path(blog.FileID{Position: i, Rendition: blog.Thumbnail}),
			Label:         image.Alt,
		}
		if strings.TrimSpace(image.Alt) == "" {
			pictures[i].Label = fmt.Sprintf("Picture %d by %s, with no description", i+1, c.By.Name())
		}
	}
	return pictures
}

// Cover is the picture that stands for the post.
func (c card) Cover() picture { return c.Pictures()[0] }
