package mastodon

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/view"
)

// statusJSON is a Status without its account and its reactions.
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

	// The site has none of these.
	Sensitive    bool        `json:"sensitive"`
	SpoilerText  string      `json:"spoiler_text"`
	Language     *string     `json:"language"`
	EditedAt     *string     `json:"edited_at"`
	Emojis       [0]struct{} `json:"emojis"`
	Reblog       *struct{}   `json:"reblog"`
	Poll         *struct{}   `json:"poll"`
	Card         *struct{}   `json:"card"`
	ReblogsCount int         `json:"reblogs_count"`
	Reblogged    bool        `json:"reblogged"`
	Bookmarked   bool        `json:"bookmarked"`
	Muted        bool        `json:"muted"`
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

// Mastodon's words for who sees a status.
const (
	public   = "public"
	unlisted = "unlisted"
	private  = "private"
	direct   = "direct"
)

// visibilityOf is that of an author's posts, and of all the comments on them.
func visibilityOf(author blog.User) string {
	if author.Private {
		return private
	}
	return public
}

func (a addresses) postURL(post blog.PostRef) string {
	return a.profileURL(post.Author) + "/" + post.ID.String()
}

// statuses presents posts that a service has returned to the viewer.
func (p *presenter) statuses(posts []*blog.Post) ([]entity, error) {
	shown, err := p.Views.Posts(p.ctx, p.viewer, posts, view.Expand{Author: true, Reactions: true})
	if err != nil {
		return nil, err
	}
	authors, named := make([]blog.User, len(shown)), make([][]blog.Login, len(shown))
	for i, post := range shown {
		authors[i], named[i] = post.By, mentionsIn(post.Caption)
	}
	entities, err := p.accounts(authors)
	if err := cmp.Or(err, p.keepExisting(named)); err != nil {
		return nil, err
	}
	for i, post := range shown {
		entities[i] = closeStatus(p.openPost(post, named[i]), entities[i], post.Tally, post.Liked)
	}
	return entities, nil
}

// replies presents comments that a service has returned to the viewer.
func (p *presenter) replies(comments []reaction.Comment) ([]entity, error) {
	writers, answered, named := make([]blog.User, len(comments)), make([]blog.Login, len(comments)), make([][]blog.Login, len(comments))
	for i, comment := range comments {
		writers[i], answered[i], named[i] = comment.By, comment.Post.Author, mentionsIn(comment.Text)
		// An app alerts someone to a reply only if it lists them.
		if comment.Login != comment.Post.Author && !slices.Contains(named[i], comment.Post.Author) {
			named[i] = append(named[i], comment.Post.Author)
		}
	}
	authors, err := p.Accounts.FindAll(p.ctx, answered)
	if err := cmp.Or(err, p.Numbering.Publish(p.ctx, slices.Compact(answered)), p.keepExisting(named)); err != nil {
		return nil, err
	}
	entities, err := p.accounts(writers)
	if err != nil {
		return nil, err
	}
	for i, comment := range comments {
		status := p.newStatus(statusRef{comment.Post, comment.ID}, comment.Text, named[i], authors[i])
		status.InReplyToID, status.InReplyToAccountID = new(statusRef{post: comment.Post}.id()), new(accountID(comment.Post.Author))
		entities[i] = closeStatus(openObject(status), entities[i], blog.Tally{}, false)
	}
	return entities, nil
}

// mentionsIn spares a text that has only tags from being parsed for every page.
func mentionsIn(text string) []blog.Login {
	if !strings.Contains(text, "@") && !strings.Contains(text, "＠") {
		return nil
	}
	return blog.Mentions(text)
}

// keepExisting takes the logins that are nobody's out of each list.
func (p *presenter) keepExisting(lists [][]blog.Login) error {
	all := slices.Concat(lists...)
	slices.Sort(all)
	users, err := p.Accounts.FindAll(p.ctx, slices.Compact(all))
	var existing blog.Logins
	for _, user := range users {
		if user.Exists() {
			existing = append(existing, user.Login)
		}
	}
	for i := range lists {
		lists[i] = slices.DeleteFunc(lists[i], func(login blog.Login) bool { return !existing.Has(login) })
	}
	if err != nil {
		return err
	}
	return p.Numbering.Publish(p.ctx, existing)
}

func (p *presenter) openPost(shown view.Post, mentioned []blog.Login) []byte {
	// All else about a post's pictures is fixed for good.
	type key struct {
		addresses
		blog.PostRef
		caption, alts, mentioned string
		private                  bool
		signer                   post.Signer
	}
	made := key{
		addresses: p.addresses, PostRef: shown.Ref(), caption: shown.Caption, alts: strings.Join(shown.Alts(), "\x00"),
		private: shown.By.Private, signer: p.signerUnless(p.Visibility.IsPublic(shown.By)),
	}
	if len(mentioned) > 0 {
		made.mentioned = fmt.Sprint(mentioned)
	}
	return p.open(made, func() any {
		status := p.newStatus(statusRef{post: shown.Ref()}, shown.Caption, mentioned, shown.By)
		status.MediaAttachments = p.pictures(shown.Post, shown.By)
		return status
	})
}

func (p *presenter) newStatus(ref statusRef, text string, mentioned []blog.Login, author blog.User) statusJSON {
	address, made := p.postURL(ref.post), ref.post.ID
	if ref.isReply() {
		address, made = address+"#comment-"+ref.comment.String(), ref.comment
	}
	status := statusJSON{
		ID: ref.id(), URI: address, URL: address, CreatedAt: timestamp(made.Time()), Content: p.html(text, mentioned), Visibility: visibilityOf(author),
		MediaAttachments: []attachmentJSON{}, Mentions: []mentionJSON{}, Tags: []tagJSON{},
	}
	for _, login := range mentioned {
		status.Mentions = append(status.Mentions, mentionJSON{ID: accountID(login), Username: login, Acct: login, URL: p.profileURL(login)})
	}
	for _, tag := range blog.Tags(text) {
		status.Tags = append(status.Tags, tagJSON{Name: tag, URL: p.tagURL(tag)})
	}
	return status
}

func closeStatus(open []byte, account entity, tally blog.Tally, liked bool) entity {
	status := append(appendName(withRoom(open, len(account)), "account"), account...)
	status = appendNumber(appendNumber(status, "replies_count", tally.Comments), "favourites_count", tally.Likes)
	return append(strconv.AppendBool(appendName(status, "favourited"), liked), '}')
}
