package post

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// SignatureParam is the query parameter of a signed address.
const SignatureParam = "signature"

const (
	// A signature lasts at least signatureLifetime. It is the same all day, so that clients can cache by address.
	signatureLifetime = 7 * 24 * time.Hour
	signatureStep     = 24 * time.Hour
)

var errSignature = blog.Errorf(blog.NotFound, "this address is wrong, or has expired")

// Signer makes addresses that stand for one viewer, for a client that cannot send its token.
// Two that are equal make the same addresses.
type Signer struct {
	secret string
	// claims are the expiry, the viewer's login or key in base64, and whether they act in their role, each before a dot.
	claims string
}

// Signer returns the one for a viewer, who is the zero User for a stranger.
func (s *Service) Signer(ctx context.Context, viewer blog.User) (Signer, error) {
	secret, err := s.siteSecret(ctx)
	if err != nil {
		return Signer{}, err
	}
	expires := s.config.Now().Truncate(signatureStep).Add(signatureStep + signatureLifetime)
	login := base64.RawURLEncoding.EncodeToString([]byte(cmp.Or(string(viewer.Login), viewer.Actor())))
	return Signer{secret: secret, claims: strconv.FormatInt(expires.Unix(), 10) + "." + login + "." + strconv.FormatBool(viewer.Moderates()) + "."}, nil
}

func (s *Service) siteSecret(ctx context.Context) (string, error) {
	if secret := s.secret.Load(); secret != nil {
		return *secret, nil
	}
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return "", err
	}
	s.secret.Store(&site.Secret)
	return site.Secret, nil
}

// IsZero reports whether s signs nothing.
func (s Signer) IsZero() bool { return s.claims == "" }

// Query returns what to add to an address, from its question mark, so that it opens the
// thing named by subject. The zero Signer adds nothing.
func (s Signer) Query(subject string) string {
	if s.IsZero() {
		return ""
	}
	return "?" + SignatureParam + "=" + s.sign(subject)
}

// QueryFor is Query for all the images of a post.
func (s Signer) QueryFor(post blog.PostRef) string { return s.Query(postSubject(post.Author, post.ID)) }

// QueryForAvatar is Query for a user's avatar.
func (s Signer) QueryForAvatar(login blog.Login) string { return s.Query(avatarSubject(login)) }

func (s Signer) sign(subject string) string {
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write([]byte(s.claims + " " + subject))
	return s.claims + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

func postSubject(author blog.Login, id blog.PostID) string {
	return "post " + string(author) + " " + id.String()
}

func avatarSubject(login blog.Login) string { return "avatar " + string(login) }

// SignedViewer returns the viewer for whom a signature was made, as they stand now. It fails with
// blog.NotFound unless the signature is for subject, has not expired, and they may still act.
func (s *Service) SignedViewer(ctx context.Context, signature, subject string) (blog.User, error) {
	secret, err := s.siteSecret(ctx)
	if err != nil {
		return blog.User{}, err
	}
	signer := Signer{secret: secret, claims: signature[:strings.LastIndex(signature, ".")+1]}
	claims := strings.Split(signer.claims, ".")
	if len(claims) != 4 || !hmac.Equal([]byte(signature), []byte(signer.sign(subject))) {
		return blog.User{}, errSignature
	}

	// The site wrote these itself.
	expires, _ := strconv.ParseInt(claims[0], 10, 64)
	login, _ := base64.RawURLEncoding.DecodeString(claims[1])
	inRole, _ := strconv.ParseBool(claims[2])
	if s.config.Now().Unix() >= expires {
		return blog.User{}, errSignature
	}
	if len(login) == 0 {
		return blog.User{}, nil
	}
	viewer, err := s.signedFor(ctx, string(login))
	if err != nil {
		return blog.User{}, err
	}
	if !viewer.IsActive() {
		return blog.User{}, errSignature
	}
	if !inRole {
		viewer.Role = blog.Member
	}
	return viewer, nil
}

// signedFor returns nobody for a key that has been deleted.
func (s *Service) signedFor(ctx context.Context, name string) (blog.User, error) {
	key, isKey := strings.CutPrefix(name, blog.KeyActorPrefix)
	if !isKey {
		return s.config.Accounts.Find(ctx, blog.Login(name))
	}
	viewer, err := s.config.Accounts.KeyNamed(ctx, key)
	if blog.CodeOf(err) == blog.Unauthenticated {
		return blog.User{}, nil
	}
	return viewer, err
}

// GetSigned is Get for the viewer whom a signed address of the post stands for.
func (s *Service) GetSigned(ctx context.Context, signature string, author blog.Login, id blog.PostID) (Seen, error) {
	viewer, err := s.SignedViewer(ctx, signature, postSubject(author, id))
	if err != nil {
		return Seen{}, err
	}
	return s.Get(ctx, viewer, author, id)
}

// AvatarViewer is SignedViewer for the address of an avatar.
func (s *Service) AvatarViewer(ctx context.Context, signature string, login blog.Login) (blog.User, error) {
	return s.SignedViewer(ctx, signature, avatarSubject(login))
}
