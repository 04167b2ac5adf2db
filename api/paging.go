package api

import (
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/form"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/budget"
)

// pageQuery reads limit, settled and one of page_number, before and after.
func pageQuery(p *form.Params, defaultLimit int) (query blog.PageQuery, err error) {
	if query.Limit, err = p.Number("limit", defaultLimit, 1, blog.MaxPageLimit); err != nil {
		return query, err
	}
	settled, err := p.Flag("settled")
	if err != nil {
		return query, err
	}
	query.Settled = settled != nil && *settled
	number, before, after := p.Word("page_number"), p.Word("before"), p.Word("after")
	switch {
	case number != "" && before+after != "" || before != "" && after != "":
		err = blog.Errorf(blog.InvalidParameter, "send only one of page_number, before and after")
	case before != "":
		err = p.Before(&query)
	case after != "":
		query.After, err = blog.ParsePostID(after)
	default:
		var page int
		if page, err = p.Number("page_number", 0, 0, blog.MaxSkip/query.Limit); err != nil {
			err = blog.Errorf(blog.InvalidParameter, "%s; to go deeper, send before=<id of the last post seen>", blog.MessageOf(err))
		}
		query.Skip = page * query.Limit
	}
	return query, err
}

// linkPages links to the pages before and after two ids, where those are set. Someone who has caught up asks again from the same place.
func linkPages(w http.ResponseWriter, r *route.Request, oldest, newest blog.PostID) {
	if !oldest.IsZero() {
		addLink(w, r, "next", "before", oldest.String())
	}
	if !newest.IsZero() {
		addLink(w, r, "prev", "after", newest.String())
	}
}

// listParams are all that a link repeats. Any other parameter could be a secret.
var listParams = []string{expandParam, "images", "limit", "login", "q", "reposts", "settled"}

// addLink links to another page of the same list.
func addLink(w http.ResponseWriter, r *route.Request, relation, cursor, value string) {
	link := make([]byte, 0, 256)
	add := func(texts ...string) {
		for _, text := range texts {
			link = append(link, text...)
		}
	}
	if earlier := w.Header().Get("Link"); earlier != "" {
		add(earlier, ", ")
	}
	add("<", r.URL.EscapedPath(), "?", cursor, "=", url.QueryEscape(value))
	for _, name := range listParams {
		if text := strings.TrimSpace(strings.Join(r.Params.Texts(name), ",")); text != "" {
			add("&", name, "=", url.QueryEscape(text))
		}
	}
	add(`>; rel="`, relation, `"`)
	w.Header().Set("Link", string(link))
}

const maxListLimit = 1000

// writeList streams a whole list or, given a limit, writes one page of it. show
// returns an item as it is sent, and the value of after= that follows it.
func writeList[T any](w http.ResponseWriter, r *route.Request, items iter.Seq2[T, error], show func(T) (shown any, cursor string)) error {
	limit, err := r.Params.Number("limit", 0, 1, maxListLimit)
	if err != nil {
		return err
	}
	if limit == 0 {
		return streamList(w, items, show)
	}
	var page [][]byte
	var last string
	for item, err := range items {
		if err != nil {
			return err
		}
		if len(page) == limit {
			addLink(w, r, "next", "after", last)
			break
		}
		shown, cursor := show(item)
		encoded, err := json.Marshal(shown)
		if err != nil {
			return err
		}
		if err := budget.Reserve(r.Context(), len(encoded)); err != nil {
			return err
		}
		page, last = append(page, encoded), cursor
	}
	array := arrayStream{w: w}
	for _, encoded := range page {
		if err := array.startItem(encoded); err != nil {
			return err
		}
	}
	return array.end()
}

func streamList[T any](w http.ResponseWriter, items iter.Seq2[T, error], show func(T) (any, string)) error {
	array := arrayStream{w: w}
	for item, err := range items {
		if err != nil {
			return err
		}
		shown, _ := show(item)
		encoded, err := json.Marshal(shown)
		if err != nil {
			return err
		}
		if err := array.startItem(encoded); err != nil {
			return err
		}
	}
	return array.end()
}
