package api

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/cache"
)

// encodedPosts keeps posts as JSON. It needs no notices, since an entry is
// used only for a post that equals the one it was made from.
type encodedPosts = cache.View[encodedKey, *encodedPost]

type encodedKey struct {
	id                       blog.PostID
	withDetails, isElsewhere bool
}

type encodedPost struct {
	from blog.Post
	json []byte
}

func newEncodedPosts(config front.Config) encodedPosts {
	return cache.NewImmutable[encodedKey](config.Caches, "posts as JSON", config.CacheBytes, func(e *encodedPost) int { return e.from.Size() + cap(e.json) })
}

func (e *encodedPost) shows(post *blog.Post) bool {
	return e.from.Content() == post.Content() && slices.Equal(e.from.Images, post.Images)
}

// encodePost leaves the object open.
func encodePost(post *blog.Post, style postStyle) []byte {
	object, _ := json.Marshal(toPostJSON(post.Content(), post.Images, style)) // Strings and numbers always encode.
	return object[:len(object)-1]
}

// appendPost appends a post's JSON without its closing brace, so that fields can follow.
func (h *handler) appendPost(dst []byte, post *blog.Post, style postStyle) []byte {
	if style.query != "" {
		return append(dst, encodePost(post, style)...)
	}
	key := encodedKey{post.ID, style.withDetails, style.origin != ""}
	kept, found := h.encoded.Peek(key)
	if !found || !kept.shows(post) {
		kept, _ = h.encoded.Grow(context.Background(), key, func(e *encodedPost) bool { return e.shows(post) },
			func(context.Context, *encodedPost) (*encodedPost, error) {
				return &encodedPost{from: *post, json: encodePost(post, style)}, nil
			})
	}
	return append(dst, kept.json...)
}

// appendVia adds who brought a post to its list, if it is there as a repost.
func appendVia(dst []byte, post *blog.Post) []byte {
	if post.Via == nil {
		return dst
	}
	login, _ := json.Marshal(post.Via.Author) // Strings always encode.
	return append(append(append(dst, `,"reposted_by":`...), login...), `,"repost_id":"`+post.Via.ID.String()+`"`...)
}

// maxPooledBytes keeps the buffer of a rare large page from being held for good.
const maxPooledBytes = 64 << 10

var pageBuffers = sync.Pool{New: func() any { return new([]byte) }}

// recycle returns a buffer, with what it has grown into.
func recycle(buffer *[]byte, grown []byte) {
	if cap(grown) <= maxPooledBytes {
		*buffer = grown
		pageBuffers.Put(buffer)
	}
}

// writePostArray answers with so many posts, in one write.
func writePostArray(w http.ResponseWriter, count int, encode appendPosts) error {
	buffer := pageBuffers.Get().(*[]byte)
	page := (*buffer)[:0]
	page = append(page, '[')
	for i := range count {
		if i > 0 {
			page = append(page, ',')
		}
		page = append(encode(page, i), '}')
	}
	page = append(page, "]\n"...)
	w.Header().Set("Content-Type", jsonType)
	defer recycle(buffer, page)
	return route.Observe(w).WriteWhole(page)
}
