package mastodon

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/front/route"
)

const (
	// maxReplies bounds a thread, which Mastodon's API does not page. The last one's own thread goes on from there.
	maxReplies = 1000
	// repliesAtOnce are made and sent at a time, since as statuses they can be many times their text.
	repliesAtOnce = 16
)

// thread is flat: every comment answers the post, and a comment's descendants are those after it.
func (h *handler) thread(w http.ResponseWriter, r *route.Request, ref statusRef) error {
	var ancestors entity
	if ref.isReply() {
		if _, err := h.Reactions.GetComment(r.Context(), r.Caller, ref.post, ref.comment); err != nil {
			return err
		}
		var err error
		if ancestors, _, err = h.status(r, statusRef{post: ref.post}); err != nil {
			return err
		}
	}
	comments, _, err := firstOf(h.Reactions.Comments(r.Context(), r.Caller, ref.post, ref.comment), maxReplies)
	if err != nil {
		return err
	}
	p, err := h.presenter(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", jsonType)
	text, separator := fmt.Appendf(nil, `{"ancestors":[%s],"descendants":[`, ancestors), ""
	for batch := range slices.Chunk(comments, repliesAtOnce) {
		replies, err := p.replies(batch)
		if err != nil {
			return err
		}
		for _, reply := range replies {
			text, separator = append(append(text, separator...), reply...), ","
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
		text = text[:0]
	}
	_, err = w.Write(append(text, "]}\n"...))
	return err
}
