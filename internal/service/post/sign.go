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

// Signer makes addresses that work with no caller.
type Signer struct {
	secret []byte
	now    func() time.Time
}

// Signer returns the site's.
func (s *Service) Signer(ctx context.Context) (*Signer, error) {
	if signer := s.signer.Load(); signer != nil {
		return signer, nil
	}
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return nil, err
	}
	s.signer.Store(&Signer{secret: []byte(site.Secret), now: s.config.Now})
	return s.signer.Load(), nil
}

// Query returns what to add to an address, from its question mark, so that it opens the thing named by subject.
func (s *Signer) Query(subject string) string {
	expires := s.now().Truncate(signatureStep).Add(signatureStep + signatureLifetime)
	return "?" + SignatureParam + "=" + s.sign(subject, strconv.FormatInt(expires.Unix(), 10))
}

// QueryFor is Query for all the images of a post, which the caller must be allowed to see.
func (s *Signer) QueryFor(post *blog.Post) string { return s.Query(subjectOf(post.Author, post.ID)) }

// QueryForAvatar is Query for a user's avatar.
func (s *Signer) QueryForAvatar(login blog.Login) string { return s.Query("avatar " + string(login)) }

// AcceptsForAvatar is Accepts for a user's avatar.
func (s *Signer) AcceptsForAvatar(login blog.Login, signature string) bool {
	return s.Accepts("avatar "+string(login), signature)
}

// Accepts reports whether a signature is for subject, and has not expired.
func (s *Signer) Accepts(subject, signature string) bool {
	expires, _, _ := strings.Cut(signature, ".")
	seconds, err := strconv.ParseInt(expires, 10, 64)
	return err == nil && s.now().Unix() < seconds && hmac.Equal([]byte(signature), []byte(s.sign(subject, expires)))
}

func (s *Signer) sign(subject, expires string) string {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(expires + " " + subject))
	return expires + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

func subjectOf(author blog.Login, id blog.PostID) string {
	return "post " + string(author) + " " + id.String()
}

// GetSigned is Get for whoever holds a signed address of the post.
func (s *Service) GetSigned(ctx context.Context, signature string, author blog.Login, id blog.PostID) (Seen, error) {
	signer, err := s.Signer(ctx)
	if err != nil || !signer.Accepts(subjectOf(author, id), signature) {
		return Seen{}, cmp.Or(err, errNoPost)
	}
	return s.get(ctx, author, id, func(author blog.User) (bool, error) { return author.IsActive(), nil })
}
