package federation

import (
	"context"
	"crypto/hmac"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/post"
)

// Picture names one that other servers were given.
type Picture struct {
	Post     blog.PostRef
	Position int
}

// token is the secret in a picture's address. It ends with the post's edition and, if it was given to everyone, when the post is no longer public.
func (p Picture) token(key *rsa.PrivateKey, edition int64, isPublic bool) string {
	mac := hmac.New(sha256.New, key.D.Bytes())
	fmt.Fprintln(mac, p.Post.Author, p.Post.ID, p.Position, edition, isPublic)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// Open returns the post of a picture to whoever has its token. Servers fetch pictures unsigned, or leave that to their
// readers, so this is the one address that stands for no viewer.
func (s *Service) Open(ctx context.Context, picture Picture, token string) (post.Seen, error) {
	key, err := s.siteKey(ctx)
	if err != nil {
		return post.Seen{}, err
	}
	seen, err := s.config.Posts.GetAsFollower(ctx, picture.Post)
	if err != nil {
		return post.Seen{}, err
	}
	current, err := s.editionOfPost(ctx, picture.Post)
	if err != nil {
		return post.Seen{}, err
	}
	has := func(isPublic bool) bool {
		return hmac.Equal([]byte(token), []byte(picture.token(key, current.Number, isPublic)))
	}
	if current.IsLive && (has(false) || has(true) && seen.IsPublic) {
		return seen, nil
	}
	return post.Seen{}, errNothing
}
