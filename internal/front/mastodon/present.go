package mastodon

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/img2web/img2web/internal/markup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/post"
)

// encodings keeps the parts of entities that few viewers see differently. It
// needs no notices, since a key holds all that its entry was made from.
type encodings = cache.View[any, []byte]

func newEncodings(config front.Config) encodings {
	// The key's texts are in the entry too, among much else.
	return cache.NewImmutable[any](config.Caches, "statuses as JSON", config.CacheBytes, func(encoded []byte) int { return cap(encoded) * 5 / 4 })
}

// presenter makes the entities of one request.
type presenter struct {
	*handler
	ctx      context.Context
	viewer   blog.User
	signer   post.Signer
	mentions *mention.Reader
	encoded  encodings
	addresses
}

// addresses makes those that are the same for every viewer.
type addresses struct {
	markup.Site
	origin string
}

func (h *handler) presenter(r *route.Request) (*presenter, error) {
	signer, err := h.Posts.Signer(r.Context(), r.Caller)
	if err != nil {
		return nil, err
	}
	p := &presenter{handler: h, ctx: r.Context(), viewer: r.Caller, signer: signer, mentions: h.Mentions.Reader(r.Context()), addresses: addresses{markup.Site(r.Origin()), r.Origin()}}
	// The texts of a write are part of its body, which a key would keep in memory.
	if r.Method == http.MethodGet {
		p.encoded = h.encoded
	}
	return p, nil
}

// signerUnless returns the viewer's signer for what a stranger could not open, since apps load pictures without their token.
func (p *presenter) signerUnless(isPublic bool) post.Signer {
	if isPublic {
		return post.Signer{}
	}
	return p.signer
}

// open returns the JSON of what build makes, without its closing brace, so that fields can follow. It must not be changed.
func (p *presenter) open(key any, build func() any) []byte {
	encoded, _ := p.encoded.Get(context.Background(), key, func(context.Context) ([]byte, error) { return openObject(build()), nil })
	return encoded
}

func openObject(fields any) []byte {
	encoded, _ := json.Marshal(fields) // Strings and numbers always encode.
	return encoded[:len(encoded)-1]
}

// present returns the entities that one of presenter's methods makes of some things.
func present[T any](h *handler, r *route.Request, method func(*presenter, []T) ([]entity, error), things ...T) ([]entity, error) {
	p, err := h.presenter(r)
	if err != nil {
		return nil, err
	}
	return method(p, things)
}

// writeOne is present for one thing, as the answer.
func writeOne[T any](h *handler, w http.ResponseWriter, r *route.Request, method func(*presenter, []T) ([]entity, error), thing T) error {
	entities, err := present(h, r, method, thing)
	if err != nil {
		return err
	}
	return writeJSON(w, entities[0])
}

// writeAll is present, as the answer.
func writeAll[T any](h *handler, w http.ResponseWriter, r *route.Request, method func(*presenter, []T) ([]entity, error), things []T) error {
	entities, err := present(h, r, method, things...)
	if err != nil {
		return err
	}
	return writeList(w, entities)
}
