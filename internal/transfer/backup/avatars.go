package backup

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

type avatarRecord struct {
	Login blog.Login `json:"login"`
	Data  []byte     `json:"data"`
}

func (*avatarRecord) kind() string { return "avatar" }

func (*avatarRecord) check() error { return nil }

func (r *avatarRecord) users() []blog.Login { return []blog.Login{r.Login} }

// restore brings the file only to an account that names it, and so leaves alone one who has changed it since.
func (r *avatarRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	user, err := to.Store.User(ctx, r.Login)
	if err != nil {
		return false, err
	}
	if !to.admits(r) || user.Avatar != blog.AvatarVersion(r.Data) {
		return false, nil
	}
	there, err := to.Store.Avatar(ctx, r.Login)
	if err != nil {
		return false, err
	}
	if len(there) > 0 {
		return false, nil
	}
	return true, to.Store.PutAvatar(ctx, r.Login, r.Data)
}

var avatarSection = section{
	blank: func() record { return &avatarRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			data, err := d.Store.Avatar(ctx, login)
			if err != nil {
				return err
			}
			if len(data) == 0 {
				return nil
			}
			return d.write(&avatarRecord{Login: login, Data: data})
		})
	},
}
