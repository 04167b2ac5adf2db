package backup

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

var avatarSection = section{
	blank: func() record { return &avatarRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return d.eachUser(ctx, func(ctx context.Context, login blog.Login) error {
			data, err := d.Store.Avatar(ctx, login)
			if err != nil || len(data) == 0 {
				return err
			}
			return d.write(&avatarRecord{Login: login, Data: data})
		})
	},
}
