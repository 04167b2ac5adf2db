package mastodon

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/budget"
	"github.com/img2web/img2web/internal/service/post"
)

// accountJSON is an Account without its numbers.
type accountJSON struct {
	ID           string      `json:"id"`
	Username     blog.Login  `json:"username"`
	Acct         blog.Login  `json:"acct"`
	DisplayName  string      `json:"display_name"`
	Note         string      `json:"note"`
	URL          string      `json:"url"`
	Avatar       string      `json:"avatar"`
	AvatarStatic string      `json:"avatar_static"`
	Header       string      `json:"header"`
	HeaderStatic string      `json:"header_static"`
	Locked       bool        `json:"locked"`
	Bot          bool        `json:"bot"`
	Group        bool        `json:"group"`
	Suspended    bool        `json:"suspended,omitzero"`
	CreatedAt    string      `json:"created_at"`
	LastStatusAt *string     `json:"last_status_at"`
	Fields       [0]struct{} `json:"fields"`
	Emojis       [0]struct{} `json:"emojis"`
}

// unknownDate stands for a date that the site does not record and apps require.
var unknownDate = timestamp(time.Unix(0, 0))

// accounts presents users whom a service has returned to the viewer.
func (p *presenter) accounts(users []blog.User) ([]entity, error) {
	var distinct []blog.User
	var logins []blog.Login
	for _, user := range users {
		if err := budget.Reserve(p.ctx, len(user.Bio)); err != nil {
			return nil, err
		}
		if !slices.Contains(logins, user.Login) {
			distinct, logins = append(distinct, user), append(logins, user.Login)
		}
	}
	if err := p.Numbering.Publish(p.ctx, logins); err != nil {
		return nil, err
	}
	numbers, err := p.Views.Numbers(p.ctx, p.viewer, distinct)
	if err != nil {
		return nil, err
	}
	entities := make([]entity, len(users))
	for i, user := range users {
		counts := numbers[slices.Index(logins, user.Login)]
		account := withRoom(p.openAccount(user), 0)
		account = appendNumber(account, "statuses_count", counts.Posts)
		account = appendNumber(account, "followers_count", counts.Followers)
		entities[i] = append(appendNumber(account, "following_count", counts.Subscriptions), '}')
	}
	return entities, nil
}

func (p *presenter) openAccount(user blog.User) []byte {
	type key struct {
		addresses
		signer            post.Signer
		login             blog.Login
		name, bio, avatar string
		private, active   bool
		joinedAt          time.Time
	}
	signer := p.signerUnless(!p.MembersOnly || user.Avatar == "")
	return p.open(key{p.addresses, signer, user.Login, user.DisplayName, user.Bio, user.Avatar, user.Private, user.IsActive(), user.JoinedAt}, func() any {
		avatar, header := p.avatarURL(user, signer), p.origin+blankHeaderPath
		return accountJSON{
			ID: accountID(user.Login), Username: user.Login.Name(), Acct: user.Login, DisplayName: user.DisplayName,
			Note: p.HTML(user.Bio, blog.Marks(user.Bio), p.ProfileURL), URL: p.ProfileURL(user.Login),
			Avatar: avatar, AvatarStatic: avatar, Header: header, HeaderStatic: header,
			Locked: user.Private, Suspended: !user.IsActive(), CreatedAt: timestamp(cmp.Or(user.JoinedAt, time.Unix(0, 0))),
		}
	})
}

func (a addresses) avatarURL(user blog.User, signer post.Signer) string {
	if user.Avatar == "" {
		return a.origin + blankAvatarPath
	}
	return a.origin + user.AvatarPath() + signer.QueryForAvatar(user.Login)
}

// withRoom copies an open object, with room for a few numbers and so many bytes more.
func withRoom(open []byte, more int) []byte {
	return append(make([]byte, 0, len(open)+more+96), open...)
}

func appendName(open []byte, name string) []byte {
	return append(append(append(open, `,"`...), name...), `":`...)
}

func appendNumber(open []byte, name string, number int) []byte {
	return strconv.AppendInt(appendName(open, name), int64(number), 10)
}
