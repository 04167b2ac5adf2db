package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

// MaxGrants is how many apps one user may have connected.
const MaxGrants = 100

// Ask is what an app has sent someone to the consent page with.
type Ask struct {
	AppID, Redirect, Scopes string
	// Challenge is optional. It is PKCE's hash of a secret that must come back with the code.
	Challenge, ChallengeMethod string
}

// Proposal is an Ask that keeps to the app's registration.
type Proposal struct {
	App       blog.App
	Redirect  string
	Scopes    blog.Scopes
	challenge string
}

// Consider checks what an app asks for.
func (s *Service) Consider(ctx context.Context, ask Ask) (Proposal, error) {
	app, err := s.App(ctx, ask.AppID)
	if blog.CodeOf(err) == blog.Unauthenticated {
		err = blog.Recode(err, blog.InvalidParameter, nil) // The person's own sign-in is not at fault.
	}
	if err != nil {
		return Proposal{}, err
	}
	if ask.Redirect == "" && len(app.Redirects) == 1 {
		ask.Redirect = app.Redirects[0]
	}
	if !slices.Contains(app.Redirects, ask.Redirect) {
		return Proposal{}, blog.Errorf(blog.InvalidParameter, "the app asks to send you to an address that it did not register")
	}
	scopes, err := ScopesFor(app, ask.Scopes)
	if err != nil {
		return Proposal{}, err
	}
	challenge := strings.TrimRight(ask.Challenge, "=")
	if challenge != "" && (ask.ChallengeMethod != "S256" || len(challenge) != len(challengeOf("")) || !isBase64(challenge)) {
		return Proposal{}, blog.Errorf(blog.InvalidParameter, "the app's code_challenge must be made by the method S256")
	}
	return Proposal{App: app, Redirect: ask.Redirect, Scopes: scopes, challenge: challenge}, nil
}

// ScopesFor reads the scopes that an app asks for, which must be within those that it registered.
func ScopesFor(app blog.App, asked string) (blog.Scopes, error) {
	scopes, err := blog.ParseScopes(asked)
	for _, scope := range scopes {
		if !app.Scopes.Allow(scope) {
			return nil, blog.Causef(InvalidScope, blog.InvalidParameter, "the app asks for the scope %q, which it did not register", scope)
		}
	}
	return scopes, err
}

func challengeOf(verifier string) string {
	hash := sha256.Sum256([]byte(verifier))
	return base64.RawURLEncoding.EncodeToString(hash[:])
}

func isBase64(text string) bool {
	_, err := base64.RawURLEncoding.DecodeString(text)
	return err == nil
}

// Consent records that user agrees to a proposal, and returns the code for the app.
func (s *Service) Consent(ctx context.Context, user blog.User, proposal Proposal) (code string, err error) {
	stored, err := s.config.Store.Grants(ctx, user.Login)
	if err != nil {
		return "", err
	}
	live := 0
	for _, grant := range stored {
		// One of a later generation means that user is out of date, and not the grant.
		if s.isLive(grant, user) || grant.Generation > user.TokenGeneration {
			live++
		} else if _, err := s.config.Store.TakeGrant(ctx, grant.TokenID); err != nil {
			return "", err
		}
	}
	if live >= MaxGrants {
		return "", blog.Errorf(blog.Forbidden, "you have connected %d apps, which is the limit; disconnect one in Settings first", MaxGrants)
	}
	code, id := newSecret(user.Login)
	return code, s.config.Store.AddGrant(ctx, blog.Grant{
		TokenID: id, AppID: proposal.App.ID, AppName: proposal.App.Name, Scopes: proposal.Scopes, Generation: user.TokenGeneration,
		CreatedAt: s.config.Now(), IsCode: true, Redirect: proposal.Redirect, Challenge: proposal.challenge,
	})
}

// Claim is what an app sends to trade its code.
type Claim struct {
	Code, Redirect, Verifier string
}

func errCode(why string) error {
	return blog.Causef(InvalidGrant, blog.InvalidParameter, "%s; sign in again", why)
}

var errSpentCode = errCode("the code is wrong, has been used or has expired")

// Exchange gives an app, which has proved itself, a token for its code. A code works once.
func (s *Service) Exchange(ctx context.Context, app blog.App, claim Claim) (token string, _ blog.Grant, _ error) {
	grant, err := s.checkClaim(ctx, app, claim)
	if err != nil {
		return "", grant, err
	}
	ctx = context.WithoutCancel(ctx)
	if !app.ExpiresAt.IsZero() {
		app.ExpiresAt = time.Time{}
		if err := s.config.Store.PutApp(ctx, app); err != nil {
			return "", grant, err
		}
	}
	taken, err := s.config.Store.TakeGrant(ctx, grant.TokenID)
	if err != nil {
		return "", grant, err
	}
	if !taken {
		return "", grant, errSpentCode
	}
	token, grant.TokenID = newSecret(grant.Login)
	grant.IsCode, grant.Redirect, grant.Challenge, grant.CreatedAt = false, "", "", s.config.Now()
	return token, grant, s.config.Store.AddGrant(ctx, grant)
}

func (s *Service) checkClaim(ctx context.Context, app blog.App, claim Claim) (blog.Grant, error) {
	id, ok := parseSecret(claim.Code)
	if !ok {
		return blog.Grant{}, errSpentCode
	}
	grant, _, err := s.config.Store.Grant(ctx, id)
	if err != nil {
		return grant, err
	}
	user, err := s.config.Accounts.Find(cache.Bypass(ctx), id.Login)
	switch {
	case err != nil:
	case !grant.IsCode, grant.AppID != app.ID, !s.isLive(grant, user):
		err = errSpentCode
	case claim.Redirect != grant.Redirect && (claim.Redirect != "" || len(app.Redirects) > 1):
		err = errCode("redirect_uri is not the one that the code was sent to")
	// A verifier without a challenge means that someone has stripped the challenge on its way.
	case (grant.Challenge != "" || claim.Verifier != "") && challengeOf(claim.Verifier) != grant.Challenge:
		err = errCode("code_verifier does not match the code_challenge")
	}
	return grant, err
}
