package web

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/words"
)

// card is a post as the templates see one.
type card struct {
	*blog.Post
	By          person
	Visit       visit
	imageOrigin string
	// These are set only by cardsOf.
	showsDetails bool
	blog.Tally
	Liked, Reposted, IsPublic bool
	// Reposter is nobody unless the post has a Via.
	Reposter person
}

// cardsOf is for posts by anyone, and reads their authors and reactions.
func (h *handler) cardsOf(r *route.Request, posts ...*blog.Post) ([]card, error) {
	expanded, err := h.Views.Posts(r.Context(), r.Caller, posts, view.Expand{Author: true, Reactions: true})
	cards, visit := make([]card, len(expanded)), h.visitOf(r)
	for i, post := range expanded {
		cards[i] = card{Post: post.Post, By: person{post.By}, Visit: visit, Tally: post.Tally, Liked: post.Liked, showsDetails: post.ShowsDetails}
		cards[i].Reposted, cards[i].IsPublic, cards[i].Reposter = post.Reposted, post.IsPublic, person{post.Reposter}
		cards[i].imageOrigin = h.Views.ImageOrigin(post.By, post.Post)
	}
	return cards, err
}

func (h *handler) cardsBy(r *route.Request, author blog.User, posts ...*blog.Post) []card {
	cards, visit := make([]card, len(posts)), h.visitOf(r)
	for i, post := range posts {
		cards[i] = card{Post: post, By: person{author}, Visit: visit, imageOrigin: h.Views.ImageOrigin(author, post)}
	}
	return cards
}

func (c card) PagePath() string { return postPath(c.Post) }

// AppPath is what the post's forms are under.
func (c card) AppPath() string { return postAppPath(c.Ref()) }

func postAppPath(post blog.PostRef) string {
	return "/app/posts/" + url.PathEscape(string(post.Author)) + "/" + post.ID.String()
}

func postPath(post *blog.Post) string { return refPath(post.Ref()) }

func refPath(post blog.PostRef) string { return profilePath(post.Author) + "/" + post.ID.String() }

func (c card) Posted() moment { return c.Visit.At(c.ID.Time()) }

// Headline is the start of the Blurb, on one line.
func (c card) Headline() words.Text {
	const maxLength = 80
	line, _, _ := strings.Cut(strings.TrimSpace(c.Blurb()), "\n")
	if line = strings.TrimSpace(line); line == "" {
		return words.New("A post by %s", c.By.Name())
	}
	return words.Verbatim(shortened(line, maxLength))
}

// shortened cuts between letters as a reader sees them, so never inside an emoji.
func shortened(text string, maxLength int) string {
	if uniseg.GraphemeClusterCount(text) <= maxLength {
		return text
	}
	letters := uniseg.NewGraphemes(text)
	for range maxLength {
		letters.Next()
	}
	end, _ := letters.Positions()
	return text[:end] + "…"
}

// HasLongCaption means that a stream folds it. Such a caption has more lines than a folded one shows, on any screen.
func (c card) HasLongCaption() bool {
	const mostLetters, mostLines = 360, 5
	return uniseg.GraphemeClusterCount(c.Caption) > mostLetters || strings.Count(strings.TrimSpace(c.Caption), "\n") >= mostLines
}

// Shape is the class that sizes a carousel. It suits the first picture, and the others fit inside.
func (c card) Shape() string {
	switch first := c.Images[0].Full; {
	case first.Width*10 < first.Height*9:
		return "tall"
	case first.Width*7 < first.Height*8:
		return "square"
	case first.Width*5 < first.Height*7:
		return "wide"
	default:
		return "wider"
	}
}

func (c card) Pictures() []picture {
	pictures := make([]picture, len(c.Images))
	for i, image := range c.Images {
		pictures[i] = picture{
			Image:         image,
			Number:        i + 1,
			FullPath:      c.imageOrigin + c.Path(blog.FileID{Position: i, Rendition: blog.Full}),
			ThumbnailPath: c.imageOrigin + c.Path(blog.FileID{Position: i, Rendition: blog.Thumbnail}),
			Label:         words.Verbatim(image.Alt),
			post:          c.Ref(),
			origin:        c.imageOrigin,
		}
		if strings.TrimSpace(image.Alt) == "" {
			pictures[i].Label = words.New("Picture %d by %s, with no description", i+1, c.By.Name())
		}
	}
	return pictures
}

// First is the picture that stands for the post.
func (c card) First() picture { return c.Pictures()[0] }

// Blurb is the text that may be shown of a post elsewhere. A warning covers the caption too.
func (c card) Blurb() string { return cmp.Or(c.Warning, c.Caption) }

// Badge names a visibility other than public, or says that the post is held.
func (c card) Badge() words.Text {
	if c.IsPending() {
		return words.New("In review")
	}
	return visibilityLabels[c.Visibility].With()
}

func (c card) Edited() moment { return c.Visit.At(c.EditedAt) }
