package federation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/markup"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/reaction"
)

// incoming is a version of a note on its way to becoming a post or a comment.
type incoming struct {
	*Service
	note     object
	author   actor
	user     blog.User
	pictures []blog.Image
	// known is zero unless an earlier version, or an earlier attempt, has left a record.
	known kept
}

// load reports false for a note that is deleted, or older than what is kept, or whose author is suspended.
func (n *incoming) load(ctx context.Context) (isNews bool, err error) {
	if n.user, err = n.config.Accounts.Find(ctx, n.author.Login); !n.user.IsActive() {
		return false, err
	}
	if n.known, err = n.keptAs(ctx, n.note.ID()); err != nil {
		return false, err
	}
	switch {
	case n.known.Author == "":
		return true, nil
	case n.known.Author != n.author.Login:
		return false, nil
	case n.known.Since != n.author.Since:
		return n.startAfresh(ctx)
	}
	return !n.known.IsDeleted && !n.updated().Before(n.known.Updated), nil
}

// startAfresh removes what was kept, which cannot be edited into this version.
func (n *incoming) startAfresh(ctx context.Context) (isDone bool, _ error) {
	if err := n.remove(ctx, n.known); err != nil {
		return false, err
	}
	n.known = kept{}
	err := n.records.DeleteRecord(ctx, keptKey(n.note.ID()))
	return err == nil, err
}

func (n *incoming) updated() time.Time { return n.note.Time("updated").Truncate(time.Millisecond) }

// datedID is the same whenever the version comes again, unless its date is missing or in the future.
func (n *incoming) datedID() blog.PostID {
	at := n.note.Time("published")
	if !n.config.Posts.CanDate(at) {
		at = n.config.Now()
	}
	seed := sha256.Sum256(fmt.Appendln(nil, n.note.ID(), n.author.Since, n.updated(), n.known.Post.ID, n.known.Comment))
	return blog.PostIDAt(at, [8]byte(seed[:]))
}

// claim records what the note becomes before that is written, so that a retry, or another instance, writes the same.
func (n *incoming) claim(ctx context.Context, as kept) error {
	as.Author, as.Since, as.Updated = n.author.Login, n.author.Since, n.updated()
	n.known = as
	return n.records.claim(ctx, keptKey(n.note.ID()), n.author.Login, &n.known)
}

func (n *incoming) noteVersion(ctx context.Context) error {
	n.known.Updated = n.updated()
	return n.records.put(ctx, keptKey(n.note.ID()), n.author.Login, forGood, n.known)
}

// picturesOf gives each the size that its server claims, until it is fetched. A video counts by its poster, if it has one.
func picturesOf(note object) (pictures []blog.Image) {
	const mostSide, usualSide = 65_500, 1080
	for _, attached := range note.All("attachment") {
		alt, file := attached.Text("name"), attached
		if !isPicture(file) {
			file = attached.One("icon")
		}
		if source := file.One("url").ID(); isPicture(file) && activitypub.HostOf(source) != "" && len(pictures) < blog.MaxImages {
			pictures = append(pictures, blog.Image{Source: source, Alt: clipped(alt, blog.MaxAltLength), Full: blog.Format{
				ContentType: "image/jpeg", Width: cmp.Or(file.Number("width", mostSide), usualSide), Height: cmp.Or(file.Number("height", mostSide), usualSide),
			}})
		}
	}
	return pictures
}

func isPicture(file object) bool {
	contentType := cmp.Or(file.Text("mediaType"), file.One("url").Text("mediaType"))
	return (strings.HasPrefix(contentType, "image/") || file.Is("Image") && contentType == "") && !strings.HasPrefix(contentType, "image/svg")
}

// freshFor is how late a post may come, and still be dated when it did, so that pollers get it.
const freshFor = 5 * time.Minute

func (n *incoming) keepPost(ctx context.Context) error {
	audience, isShared := audienceOf(n.note, n.author.Followers)
	text, err := n.textOf(ctx, n.note, n.author)
	if err != nil {
		return err
	}
	post := &blog.Post{
		Author: n.author.Login, URI: n.note.ID(), Caption: clipped(text, blog.MaxCaptionLength), Images: n.pictures, Visibility: audience,
		Cover: blog.Cover{Sensitive: n.note.Flag("sensitive"), Warning: clipped(markup.Plain(n.note.Text("summary")), blog.MaxWarningLength)},
	}
	if n.config.Posts.CanDate(n.updated()) && n.updated().After(n.note.Time("published")) {
		post.EditedAt = n.updated()
	}
	if !isShared || n.pictures == nil {
		return n.remove(ctx, n.known)
	}
	post.ID = n.datedID()
	if n.known.Author != "" {
		if isDone, err := n.editPost(ctx, post); isDone {
			return err
		}
	} else if n.config.Now().Sub(post.ID.Time()) < freshFor {
		post.ID = blog.PostID{}
	}
	return n.config.Posts.Receive(ctx, post, func(ctx context.Context, id blog.PostID) (blog.PostID, error) {
		err := n.claim(ctx, kept{Post: blog.PostRef{Author: post.Author, ID: id}})
		return n.known.Post.ID, err
	})
}

// editPost brings the kept post up to date. It is not done if that is still to be written, or to be replaced for its pictures.
func (n *incoming) editPost(ctx context.Context, fresh *blog.Post) (isDone bool, _ error) {
	old, found, err := n.config.Store.Post(ctx, n.known.Post.Author, n.known.Post.ID)
	switch {
	case err != nil:
		return true, err
	case old.Deleted, !n.known.Comment.IsZero(): // A moderator may have removed it.
		return true, nil
	case !found:
		return false, nil
	case !slices.EqualFunc(old.Images, fresh.Images, func(a, b blog.Image) bool { return a.Source == b.Source }):
		if !n.updated().After(n.known.Updated) {
			return true, nil // Some servers' addresses differ each time that they are asked.
		}
		isCleared, err := n.startAfresh(ctx)
		return !isCleared, err
	}
	edit := blog.Edit{
		Caption: &fresh.Caption, Alts: fresh.Alts(), Sensitive: &fresh.Sensitive, Warning: &fresh.Warning, Visibility: new(max(old.Visibility, fresh.Visibility)),
	}
	if _, err := n.config.Posts.Edit(ctx, n.user, old.Author, old.ID, edit); err != nil {
		return true, err
	}
	return true, n.noteVersion(ctx)
}

// keepComment gives an edited reply a new id, since a comment never changes.
func (n *incoming) keepComment(ctx context.Context, on blog.PostRef) error {
	if _, err := n.config.Posts.Get(ctx, n.user, on.Author, on.ID); err != nil {
		return err
	}
	followers, err := n.followersOf(ctx, on.Author)
	if err != nil {
		return err
	}
	audience, isShared := audienceOf(n.note, n.author.Followers, followers)
	if !isShared {
		return nil
	}
	text, err := n.commentText(ctx)
	if err != nil {
		return err
	}
	id := blog.ID(n.datedID())
	if !n.known.Comment.IsZero() {
		old, found, err := n.config.Store.Comment(ctx, n.known.Post, n.known.Comment)
		if err != nil {
			return err
		}
		if found && (old.IsDeleted() || old.Text == text) {
			return nil
		}
		if isCleared, err := n.startAfresh(ctx); !isCleared {
			return err
		}
	}
	if err := n.claim(ctx, kept{Post: on, Comment: id}); err != nil {
		return err
	}
	if n.known.Comment.IsZero() {
		return nil // It was kept as a post.
	}
	_, err = n.config.Reactions.AddComment(ctx, n.user, on, reaction.Draft{ID: n.known.Comment, Text: text, Visibility: audience})
	return err
}

// commentText begins with any warning, and links to a reply that has files, since a comment has neither.
func (n *incoming) commentText(ctx context.Context) (string, error) {
	text, err := n.textOf(ctx, n.note, n.author)
	if warning := markup.Plain(n.note.Text("summary")); warning != "" {
		text = "[" + warning + "]\n\n" + text
	}
	if n.note.One("attachment") != nil {
		text += "\n\n" + n.note.ID()
	}
	return clipped(strings.TrimSpace(text), blog.MaxCommentLength), err
}
