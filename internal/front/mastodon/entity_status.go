package mastodon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/service/visibility"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/view"
)

// statusJSON is a Status without its account, its reactions, and any status that it reposts.
type statusJSON struct {
	ID                 string           `json:"id"`
	URI                string           `json:"uri"`
	URL                string           `json:"url"`
	CreatedAt          string           `json:"created_at"`
	Content            string           `json:"content"`
	Visibility         string           `json:"visibility"`
	InReplyToID        *string          `json:"in_reply_to_id"`
	InReplyToAccountID *string          `json:"in_reply_to_account_id"`
	MediaAttachments   []attachmentJSON `json:"media_attachments"`
	Mentions           []mentionJSON    `json:"mentions"`
	Tags               []tagJSON        `json:"tags"`

	Sensitive   bool    `json:"sensitive"`
	SpoilerText string  `json:"spoiler_text"`
	EditedAt    *string `json:"edited_at"`

	// The site has none of these.
	Language   *string     `json:"language"`
	Emojis     [0]struct{} `json:"emojis"`
	Poll       *struct{}   `json:"poll"`
	Card       *struct{}   `json:"card"`
	Bookmarked bool        `json:"bookmarked"`
	Muted      bool        `json:"muted"`
}

type mentionJSON struct {
	ID       string     `json:"id"`
	Username blog.Login `json:"username"`
	Acct     blog.Login `json:"acct"`
	URL      string     `json:"url"`
}

type tagJSON struct {
	Name blog.Tag `json:"name"`
	URL  string   `json:"url"`
}

// statuses presents posts that a service has returned to the viewer.
func (p *presenter) statuses(posts []*blog.Post) ([]entity, error) {
	shown, err := p.Views.Posts(p.ctx, p.viewer, posts, view.Expand{Author: true, Reactions: true})
	if err != nil {
		return nil, err
	}
	authors := make([]blog.User, len(shown))
	for i, post := range shown {
		authors[i] = post.By
	}
	entities, err := p.accounts(authors)
	if err != nil {
		return nil, err
	}
	for i, post := range shown {
		open, err := p.openPost(post)
		if err != nil {
			return nil, err
		}
		if entities[i] = closeStatus(open, entities[i], nil, post); post.Via == nil {
			continue
		}
		if entities[i], err = p.reblog(post, entities[i]); err != nil {
			return nil, err
		}
	}
	return entities, nil
}

// reblog wraps the status of a post that is in its list as a repost.
func (p *presenter) reblog(post view.Post, status entity) (entity, error) {
	by, err := p.accounts([]blog.User{post.Reposter})
	if err != nil {
		return nil, err
	}
	wrapper := p.newStatus(statusRef{post: *post.Via}, "", nil, nil, visibility.Effective(post.Reposter, &blog.Post{}))
	wrapper.URL = p.PostURL(post.Ref())
	post.Tally = blog.Tally{}
	return closeStatus(openObject(wrapper), by[0], status, post), nil
}

// replies presents comments that a service has returned to the viewer.
func (p *presenter) replies(comments []reaction.Comment) ([]entity, error) {
	return p.repliesTo("", comments)
}

// repliesTo is replies for someone who was notified of them, if anyone was.
func (p *presenter) repliesTo(notified blog.Login, comments []reaction.Comment) ([]entity, error) {
	writers := make([]blog.User, len(comments))
	for i, comment := range comments {
		writers[i] = comment.By
	}
	entities, err := p.accounts(writers)
	if err != nil {
		return nil, err
	}
	for i, comment := range comments {
		marks, err := p.mentions.Marks(comment.Text)
		if err != nil {
			return nil, err
		}
		// An app alerts someone to a reply only if it lists them.
		mentioned := mention.Among(marks)
		for _, login := range []blog.Login{comment.Post.Author, notified} {
			if login != "" && login != comment.Login && !slices.Contains(mentioned, login) {
				mentioned = append(mentioned, login)
			}
		}
		if err := p.Numbering.Publish(p.ctx, append([]blog.Login{comment.Post.Author}, mentioned...)); err != nil {
			return nil, err
		}
		status := p.newStatus(statusRef{comment.Post, comment.ID}, comment.Text, marks, mentioned, comment.Audience)
		status.InReplyToID, status.InReplyToAccountID = new(statusRef{post: comment.Post}.id()), new(accountID(comment.Post.Author))
		entities[i] = closeStatus(openObject(status), entities[i], nil, view.Post{})
	}
	return entities, nil
}

func (p *presenter) openPost(shown view.Post) (_ []byte, err error) {
	// All else about a post's pictures is fixed for good.
	type key struct {
		addresses
		blog.Content
		audience                     blog.Visibility
		alts, mentioned, imageOrigin string
		signer                       post.Signer
	}
	made := key{
		addresses: p.addresses, Content: shown.Content(), audience: shown.Audience,
		alts: strings.Join(shown.Alts(), "\x00"), signer: p.signerUnless(shown.IsPublic), imageOrigin: cmp.Or(p.Views.ImageOrigin(shown.By, shown.Post), p.origin),
	}
	// Only a caption with mentions is parsed for every page, since whom it names can change.
	var marks []blog.Mark
	var mentioned []blog.Login
	mayMention := mention.MayBeIn(shown.Caption)
	if mayMention {
		if marks, err = p.mentions.Marks(shown.Caption); err != nil {
			return nil, err
		}
		mentioned = mention.Among(marks)
		if err := p.Numbering.Publish(p.ctx, mentioned); err != nil {
			return nil, err
		}
		made.mentioned = fmt.Sprint(mentioned)
	}
	return p.open(made, func() any {
		if !mayMention {
			marks = blog.Marks(made.Caption)
		}
		status := p.newStatus(statusRef{post: made.PostRef}, made.Caption, marks, mentioned, made.audience)
		status.URI, status.URL = cmp.Or(shown.URI, status.URI), cmp.Or(shown.URI, status.URL)
		status.Sensitive, status.SpoilerText = made.IsCovered(), made.Warning
		if !made.EditedAt.IsZero() {
			status.EditedAt = new(timestamp(made.EditedAt))
		}
		status.MediaAttachments = pictures(made.imageOrigin, made.PostRef, shown.Images, made.signer)
		return status
	}), nil
}

func (p *presenter) newStatus(ref statusRef, text string, marks []blog.Mark, mentioned []blog.Login, audience blog.Visibility) statusJSON {
	address, made := p.PostURL(ref.post), ref.post.ID.Time()
	link := address
	if ref.isReply() {
		// The query leads to the page of a long thread that has the comment. The URI names it for good, so it stays as it is.
		fragment := "#comment-" + ref.comment.String()
		address, link, made = address+fragment, address+"?comment="+ref.comment.String()+fragment, ref.comment.Time()
	}
	status := statusJSON{
		ID: ref.id(), URI: address, URL: link, CreatedAt: timestamp(made), Content: p.HTML(text, marks, p.ProfileURL), Visibility: visibilityNames[audience],
		MediaAttachments: []attachmentJSON{}, Mentions: []mentionJSON{}, Tags: []tagJSON{},
	}
	for _, login := range mentioned {
		status.Mentions = append(status.Mentions, mentionJSON{ID: accountID(login), Username: login.Name(), Acct: login, URL: p.ProfileURL(login)})
	}
	for _, tag := range blog.TagsAmong(marks) {
		status.Tags = append(status.Tags, tagJSON{Name: tag, URL: p.TagURL(tag)})
	}
	return status
}

// closeStatus takes no reblog unless the status is a repost.
func closeStatus(open []byte, account, reblog entity, reactions view.Post) entity {
	const reactionsBytes = 64
	if reblog == nil {
		reblog = entity("null")
	}
	status := append(appendName(withRoom(open, len(account)+len(reblog)+reactionsBytes), "account"), account...)
	status = append(appendName(status, "reblog"), reblog...)
	status = appendNumber(appendNumber(status, "replies_count", reactions.Comments), "favourites_count", reactions.Likes)
	status = strconv.AppendBool(appendName(appendNumber(status, "reblogs_count", reactions.Reposts), "reblogged"), reactions.Reposted)
	return append(strconv.AppendBool(appendName(status, "favourited"), reactions.Liked), '}')
}
