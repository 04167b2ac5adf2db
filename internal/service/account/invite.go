package account

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// The terms of an invitation.
const (
	DefaultInviteUses = 1
	MaxInviteUses     = 10_000
	DefaultInviteDays = 7
	MaxInviteDays     = 365
)

const inviteIDBytes = 8

var errBadInvite = blog.Errorf(blog.SignupClosed, "this invitation is used up, has expired or was mistyped; ask for a new one")

// Invite lets an admin make an invitation. Its code is not stored, and cannot be shown again.
func (s *Service) Invite(ctx context.Context, actor blog.User, uses, days int) (invite blog.Invite, code string, err error) {
	if err := actor.CheckAdmin(); err != nil {
		return invite, "", err
	}
	if uses < 1 || uses > MaxInviteUses || days < 1 || days > MaxInviteDays {
		return invite, "", blog.Errorf(blog.InvalidParameter, "an invitation is for 1 to %d uses, and 1 to %d days", MaxInviteUses, MaxInviteDays)
	}
	code = rand.Text()
	invite = inviteFor(code)
	invite.Uses, invite.Revision = uses, newRevision()
	invite.ExpiresAt = s.config.Now().UTC().AddDate(0, 0, days).Truncate(time.Second)
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.InviteMade, Detail: invite.ID}); err != nil {
		return blog.Invite{}, "", err
	}
	_, err = s.config.Store.AddInvite(ctx, invite)
	return invite, code, err
}

// cleanCode reads a code as people copy it out: in either case, and in groups.
func cleanCode(code string) string {
	return strings.ToUpper(withoutPunctuation.Replace(strings.Join(strings.Fields(code), "")))
}

func inviteFor(code string) blog.Invite {
	hash := blog.HashSecret(cleanCode(code))
	if IsSetupCode(code) {
		return blog.Invite{ID: blog.SetupInvite, Hash: hash}
	}
	return blog.Invite{ID: hex.EncodeToString(hash[:inviteIDBytes]), Hash: hash}
}

// InviteID returns the id of the invitation that a code is for.
func InviteID(code string) string { return inviteFor(code).ID }

// Invites shows an admin the invitations that are still good, the first to expire first.
func (s *Service) Invites(ctx context.Context, viewer blog.User) ([]blog.Invite, error) {
	if err := viewer.CheckAdmin(); err != nil {
		return nil, err
	}
	invites, err := s.config.Store.Invites(ctx)
	invites = slices.DeleteFunc(invites, func(invite blog.Invite) bool { return !invite.IsGood(s.config.Now()) || invite.ID == blog.SetupInvite })
	slices.SortFunc(invites, func(a, b blog.Invite) int { return cmp.Or(a.ExpiresAt.Compare(b.ExpiresAt), cmp.Compare(a.ID, b.ID)) })
	return invites, err
}

// Revoke lets an admin end an invitation. Repeating it is harmless.
func (s *Service) Revoke(ctx context.Context, actor blog.User, id string) error {
	if err := actor.CheckAdmin(); err != nil {
		return err
	}
	decoded, err := hex.DecodeString(id)
	if err != nil || len(decoded) != inviteIDBytes {
		return blog.Errorf(blog.NotFound, "%.40q is not an invitation's id", id)
	}
	id = hex.EncodeToString(decoded)
	if _, found, err := s.config.Store.Invite(ctx, id); !found {
		return err
	}
	if err := s.config.Audit.Record(ctx, actor, blog.Act{Action: blog.InviteRevoked, Detail: id}); err != nil {
		return err
	}
	return s.config.Store.DeleteInvite(ctx, id)
}

// ForgetExpiredInvites removes them from the store.
func (s *Service) ForgetExpiredInvites(ctx context.Context) error {
	invites, err := s.config.Store.Invites(ctx)
	if err != nil {
		return err
	}
	for _, invite := range invites {
		if !s.config.Now().After(invite.ExpiresAt) {
			continue
		}
		if err := s.config.Store.DeleteInvite(ctx, invite.ID); err != nil {
			return err
		}
	}
	return nil
}

// CheckInvite returns a code's invitation, and refuses one that would admit nobody.
func (s *Service) CheckInvite(ctx context.Context, code string) (blog.Invite, error) {
	return s.inviteWithRoom(ctx, code, 1)
}

func (s *Service) inviteWithRoom(ctx context.Context, code string, uses int) (blog.Invite, error) {
	wanted := inviteFor(code)
	invite, _, err := s.config.Store.Invite(ctx, wanted.ID)
	if err != nil {
		return invite, err
	}
	if invite.Hash != wanted.Hash || uses > 0 && !invite.IsGood(s.config.Now()) {
		return invite, errBadInvite
	}
	if invite.ID == blog.SetupInvite && uses > 0 {
		return invite, s.checkNotSetUp(ctx)
	}
	return invite, nil
}

// spend takes a use of an invitation or, for -1, gives one back.
func (s *Service) spend(ctx context.Context, code string, uses int) error {
	s.spending.Lock()
	defer s.spending.Unlock()
	for range updateAttempts {
		invite, err := s.inviteWithRoom(ctx, code, uses)
		if err != nil {
			return err
		}
		oldRevision := invite.Revision
		invite.Used, invite.Revision = invite.Used+uses, newRevision()
		replaced, err := s.config.Store.ReplaceInvite(ctx, invite, oldRevision)
		if err != nil {
			return err
		}
		if replaced {
			return nil
		}
	}
	return errContended
}
