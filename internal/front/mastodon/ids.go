package mastodon

import (
	"context"
	"encoding/binary"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// Apps want ids that are decimal, of one length, and rise with time. So an id spells out
// all that is needed to find its thing, and nothing is stored to translate it.
//
//	notification, upload  its id
//	post                  its id, its author's number, zeros
//	comment               its id, the number of the post's author, the post's id
//	picture of a post     the post's id, its position
const (
	timeDigits, restDigits = 19, 20
	idDigits               = timeDigits + restDigits
	accountDigits          = 19
	statusDigits           = idDigits + accountDigits + idDigits
)

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// anyID is a blog.PostID or a blog.ID.
type anyID interface{ SortKey() []byte }

// halvesOf returns the two numbers by which ids sort. The first holds the time, and always has timeDigits.
func halvesOf(id anyID) (first, second uint64) {
	key := id.SortKey()
	return binary.BigEndian.Uint64(key), binary.BigEndian.Uint64(key[8:])
}

func idOfHalves(first, second uint64) blog.PostID {
	const earliest, latest = 1 << 60, 2<<60 - 1
	key := binary.BigEndian.AppendUint64(nil, min(max(first, earliest), latest))
	return blog.PostIDFromSortKey([16]byte(binary.BigEndian.AppendUint64(key, second)))
}

func spellID(id anyID) string {
	first, second := halvesOf(id)
	return fmt.Sprintf("%0*d%0*d", timeDigits, first, restDigits, second)
}

// nearestID reads the first idDigits of a number, which need not be an id.
func nearestID(digits string) blog.PostID {
	// A half that is too large is read as the largest.
	first, _ := strconv.ParseUint(digits[:timeDigits], 10, 64)
	second, _ := strconv.ParseUint(digits[timeDigits:idDigits], 10, 64)
	return idOfHalves(first, second)
}

// parseID is the reverse of spellID.
func parseID(text string) (id blog.PostID, ok bool) {
	if len(text) != idDigits {
		return id, false
	}
	id = nearestID(text)
	return id, spellID(id) == text
}

func pictureID(post blog.PostID, position int) string {
	return fmt.Sprintf("%s%02d", spellID(post), position)
}

func accountID(login blog.Login) string { return strconv.FormatInt(login.Number(), 10) }

var (
	errNoAccount = blog.Errorf(blog.NotFound, "there is no such account; it may have been deleted")
	errNoStatus  = blog.Errorf(blog.NotFound, "there is no such post; it may have been deleted")
)

// loginOf is the reverse of accountID.
func (h *handler) loginOf(ctx context.Context, id string) (blog.Login, error) {
	number, err := strconv.ParseInt(strings.TrimSpace(id), 10, 64)
	if err != nil {
		return "", errNoAccount
	}
	return h.Numbering.Login(ctx, number)
}

// statusRef names a post or, with comment, a comment on it.
type statusRef struct {
	post    blog.PostRef
	comment blog.ID
}

func (s statusRef) isReply() bool { return !s.comment.IsZero() }

var noPost = strings.Repeat("0", idDigits)

func (s statusRef) id() string {
	if s.isReply() {
		return spellID(s.comment) + accountID(s.post.Author) + spellID(s.post.ID)
	}
	return spellID(s.post.ID) + accountID(s.post.Author) + noPost
}

func statusIDOf(post *blog.Post) string { return statusRef{post: post.Place()}.id() }

// statusRefOf is the reverse of statusRef.id.
func (h *handler) statusRefOf(ctx context.Context, id string) (ref statusRef, err error) {
	if id = strings.TrimSpace(id); len(id) != statusDigits {
		return ref, errNoStatus
	}
	own, author, parent := id[:idDigits], id[idDigits:idDigits+accountDigits], id[idDigits+accountDigits:]
	var ok bool
	if ref.post.ID, ok = parseID(own); ok && parent != noPost {
		ref.comment = blog.ID(ref.post.ID)
		ref.post.ID, ok = parseID(parent)
	}
	if ok {
		ref.post.Author, err = h.loginOf(ctx, author)
	}
	if !ok || blog.CodeOf(err) == blog.NotFound {
		return ref, errNoStatus
	}
	return ref, err
}

// onStatus serves a route whose path names a status.
func (h *handler) onStatus(handle statusFunc) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		ref, err := h.statusRefOf(r.Context(), r.PathText("status"))
		if err != nil {
			return err
		}
		return handle(w, r, ref)
	}
}

// onAccount serves a route whose path names an account, which it gives as the caller may see it.
func (h *handler) onAccount(handle func(http.ResponseWriter, *route.Request, blog.User) error) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		user, err := h.userOf(r, r.PathText("account"))
		if err != nil {
			return err
		}
		return handle(w, r, user)
	}
}

func (h *handler) userOf(r *route.Request, id string) (blog.User, error) {
	login, err := h.loginOf(r.Context(), id)
	if err != nil {
		return blog.User{}, err
	}
	return h.Accounts.Profile(r.Context(), r.Caller, login)
}
