package backup

import (
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// hexHash is a hash as hexadecimal text.
type hexHash blog.SecretHash

func (h hexHash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

func (h *hexHash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return errors.New("a hash has the wrong length")
	}
	_, err := hex.Decode(h[:], text)
	return err
}

var inviteSection = section{blank: func() record { return &inviteRecord{} }, dump: dumpInvites}

type inviteRecord struct {
	ID        string    `json:"id"`
	Hash      hexHash   `json:"hash"`
	Uses      int32     `json:"uses"`
	Used      int32     `json:"used"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (*inviteRecord) kind() string        { return "invite" }
func (*inviteRecord) users() []blog.Login { return nil }

func (r *inviteRecord) check() error {
	if r.ID == "" {
		return errors.New("an invitation needs an id")
	}
	return nil
}

func dumpInvites(ctx context.Context, d *dump) error {
	invites, err := d.Store.Invites(ctx)
	if err != nil {
		return err
	}
	for _, i := range invites {
		if i.ID == blog.SetupInvite {
			continue
		}
		if err := d.write(&inviteRecord{ID: i.ID, Hash: hexHash(i.Hash), Uses: int32(i.Uses), Used: int32(i.Used), ExpiresAt: i.ExpiresAt.UTC()}); err != nil {
			return err
		}
	}
	return nil
}

// restore is only for a site that takes the backed-up one's place. The same site
// may have revoked the invitation since, and another site never gave it.
func (r *inviteRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	_, there, err := to.Store.Invite(ctx, r.ID)
	if err != nil {
		return false, err
	}
	if there || to.target != successor {
		return false, nil
	}
	return to.Store.AddInvite(ctx, blog.Invite{ID: r.ID, Hash: blog.SecretHash(r.Hash), Uses: int(r.Uses), Used: int(r.Used), ExpiresAt: r.ExpiresAt})
}
