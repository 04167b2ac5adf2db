package mastodon

import (
	"iter"
	"math/big"
	"net/http"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
)

// firstOf returns up to limit items, and whether there are more.
func firstOf[T any](items iter.Seq2[T, error], limit int) (first []T, more bool, _ error) {
	for item, err := range items {
		if err != nil {
			return first, true, err
		}
		if len(first) == limit {
			return first, true, nil
		}
		first = append(first, item)
	}
	return first, false, nil
}

// cursorOf spells a login in digits, since some apps find nothing else in a link.
// Unlike an account's number, it still marks its place once the account is deleted.
func cursorOf(login blog.Login) string { return new(big.Int).SetBytes([]byte(login)).String() }

// loginAt is the reverse of cursorOf.
func loginAt(cursor string) (_ blog.Login, ok bool) {
	const maxDigits = 3 * (utf8.UTFMax*blog.MaxLoginLength + 1 + blog.MaxHostLength)
	if !isDecimal(cursor) || len(cursor) > maxDigits {
		return "", cursor == ""
	}
	number, _ := new(big.Int).SetString(cursor, 10)
	login := string(number.Bytes())
	return blog.Login(login), blog.CheckText("max_id", login, blog.MaxLoginLength+1+blog.MaxHostLength) == nil
}

// writePeople answers with a page of a list that is sorted by login. Such a list has no
// newest end, so it pages only forwards, and nobody is newer than a bound.
func (h *handler) writePeople(w http.ResponseWriter, r *route.Request, list func(after blog.Login) iter.Seq2[blog.User, error]) error {
	after, ok := loginAt(r.Params.Word("max_id"))
	if !ok || r.Params.Word("min_id") != "" || r.Params.Word("since_id") != "" {
		return writeList(w, nil)
	}
	users, more, err := firstOf(list(after), limitOf(&r.Params, othersAPage))
	if err != nil {
		return err
	}
	if more {
		linkPages(w, r, cursorOf(users[0].Login), cursorOf(users[len(users)-1].Login))
	} else if len(users) > 0 {
		linkPages(w, r, cursorOf(users[0].Login), "") // Without a header, some apps would invent a next page.
	}
	return writeAll(h, w, r, (*presenter).accounts, users)
}

func (h *handler) writeRelated(w http.ResponseWriter, r *route.Request, list blog.List) error {
	return h.writePeople(w, r, func(after blog.Login) iter.Seq2[blog.User, error] {
		return h.Relations.List(r.Context(), r.Caller, list, after)
	})
}

func (h *handler) callersList(listOf func(owner blog.Login) blog.List) route.HandleFunc {
	return func(w http.ResponseWriter, r *route.Request) error {
		return h.writeRelated(w, r, listOf(r.Caller.Login))
	}
}

func (h *handler) accountsList(listOf func(owner blog.Login) blog.List) route.HandleFunc {
	return h.onAccount(func(w http.ResponseWriter, r *route.Request, owner blog.User) error {
		return emptyIfWithheld(w, h.writeRelated(w, r, listOf(owner.Login)))
	})
}
