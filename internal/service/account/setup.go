package account

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
)

// setupPrefix has a digit that no other code has.
const setupPrefix = "1ST"

// IsSetupCode reports whether an invitation's code would make its user the site's first admin.
func IsSetupCode(code string) bool { return strings.HasPrefix(cleanCode(code), setupPrefix) }

// OfferSetup returns the code of an invitation that makes one admin, for as long as the site has none. It ends any earlier one.
func (s *Service) OfferSetup(ctx context.Context) (code string, _ error) {
	code = setupPrefix + rand.Text()
	invite := inviteFor(code)
	invite.Uses, invite.Revision = 1, newRevision()
	invite.ExpiresAt = s.config.Now().UTC().AddDate(0, 0, DefaultInviteDays).Truncate(time.Second)
	if err := s.config.Store.DeleteInvite(ctx, invite.ID); err != nil {
		return "", err
	}
	_, err := s.config.Store.AddInvite(ctx, invite)
	return code, err
}

func (s *Service) checkNotSetUp(ctx context.Context) error {
	hasAdmin, err := s.HasAdmin(ctx, "")
	if hasAdmin {
		return errBadInvite
	}
	return err
}
