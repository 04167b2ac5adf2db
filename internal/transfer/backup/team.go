package backup

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// These are restored only to a site that takes the backed-up one's place. The same site may have
// declined the applicant or revoked the key since, and another site has a team of its own.

var applicationSection = section{
	blank: func() record { return &applicationRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return writeAll(d, blog.WalkApplications(ctx, blog.ID{}, d.Store.Applications), func(a blog.Application) record {
			return &applicationRecord{ID: a.ID, Login: a.Login, DisplayName: a.DisplayName, Reason: a.Reason, PasswordHash: a.PasswordHash, GatewayID: hexHash(a.GatewayID)}
		})
	},
}

type applicationRecord struct {
	ID           blog.ID    `json:"id"`
	Login        blog.Login `json:"login"`
	DisplayName  string     `json:"display_name,omitzero"`
	Reason       string     `json:"reason,omitzero"`
	PasswordHash string     `json:"password_hash,omitzero"`
	GatewayID    hexHash    `json:"gateway_id,omitzero"`
}

func (*applicationRecord) kind() string        { return "application" }
func (*applicationRecord) users() []blog.Login { return nil }

func (r *applicationRecord) check() error {
	if r.ID.IsZero() || r.Login == "" {
		return errors.New("an application needs an id and a login")
	}
	return nil
}

func (r *applicationRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	_, there, err := to.Store.Application(ctx, r.Login.Shape())
	if err != nil {
		return false, err
	}
	admitted, err := to.Store.User(ctx, r.Login)
	if err != nil {
		return false, err
	}
	if there || admitted.Login != "" || to.target != successor {
		return false, nil
	}
	id := blog.SecretHash(r.GatewayID)
	if id != (blog.SecretHash{}) {
		if _, err := to.Store.ReplaceBinding(ctx, id, "", r.Login); err != nil {
			return false, err
		}
	}
	return to.Store.AddApplication(ctx, blog.Application{ID: r.ID, Login: r.Login, DisplayName: r.DisplayName, Reason: r.Reason, PasswordHash: r.PasswordHash, GatewayID: id})
}

var keySection = section{blank: func() record { return &keyRecord{} }, dump: dumpKeys}

type keyRecord struct {
	Name      string    `json:"name"`
	Hash      hexHash   `json:"hash"`
	CreatedAt time.Time `json:"created_at"`
}

func (*keyRecord) kind() string        { return "key" }
func (*keyRecord) users() []blog.Login { return nil }

func (r *keyRecord) check() error {
	if r.Name == "" {
		return errors.New("a key needs a name")
	}
	return nil
}

func dumpKeys(ctx context.Context, d *dump) error {
	keys, err := d.Store.Keys(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if err := d.write(&keyRecord{Name: key.Name, Hash: hexHash(key.Hash), CreatedAt: key.CreatedAt}); err != nil {
			return err
		}
	}
	return nil
}

func (r *keyRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	keys, err := to.Store.Keys(ctx)
	if err != nil {
		return false, err
	}
	if to.target != successor || slices.ContainsFunc(keys, func(key blog.ServiceKey) bool { return key.Name == r.Name }) {
		return false, nil
	}
	return to.Store.AddKey(ctx, blog.ServiceKey{Name: r.Name, Hash: blog.SecretHash(r.Hash), CreatedAt: r.CreatedAt})
}
