package web

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
)

const (
	// postsPerWall fills whole rows.
	postsPerWall = 12
	// mostFound bounds each of a search's two lists.
	mostFound = 30
)

func (h *handler) discoveryRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: "/app/everyone", Access: viewer, Class: read, Handle: h.show(h.everyonePage)},
		{Method: "GET", Path: "/app/tags/{tag}", Access: viewer, Class: read, Handle: h.show(h.tagPage)},
		{Method: "GET", Path: "/app/search", Access: viewer, Class: read, Handle: h.search},
	}
}

func tagPath(tag blog.Tag) string { return "/app/tags/" + url.PathEscape(string(tag)) }

func (h *handler) everyonePage(r *route.Request) (page, error) {
	posts, err := h.streamOf(r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Discovery.Everyone(r.Context(), r.Caller, query)
	})
	return page{Template: "everyone", Title: words.New("Everyone"), Section: "everyone", Data: posts}, err
}

// wall is Everyone's newest posts. A site that is too large for Everyone has none.
func (h *handler) wall(r *route.Request) ([]card, error) {
	found, err := h.Discovery.Everyone(r.Context(), r.Caller, blog.PageQuery{Limit: postsPerWall})
	if blog.CodeOf(err) == blog.NotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return h.cardsOf(r, found.Posts...)
}

func (h *handler) tagPage(r *route.Request) (page, error) {
	tag, err := blog.ParseTag(r.PathText("tag"))
	if err != nil {
		return page{}, err
	}
	posts, err := h.streamOf(r, func(query blog.PageQuery) (blog.Page, error) {
		return h.Discovery.Tagged(r.Context(), r.Caller, query, tag)
	})
	// The canonical form is for comparing, and may be no word.
	spelled := "#" + r.PathText("tag")
	if len(posts.Cards) > 0 {
		spelled = posts.Cards[0].Caption
	}
	return page{Template: "tag", Title: words.Verbatim("#" + tag.SpellingIn(spelled)), Section: "everyone", Data: posts}, err
}

// results are what a search has found.
type results struct {
	Query  string
	Tags   []link
	People directory
	// Posts are from a member's home.
	Posts stream
}

// search goes straight to a post whose address was pasted.
func (h *handler) search(w http.ResponseWriter, r *route.Request) error {
	typed := r.Params.Word("q")
	named, err := h.Fetch(r, typed)
	if err != nil {
		return refusedForm{err, results{Query: typed}.page()}
	}
	if !named.ID.IsZero() {
		return seeOther(w, refPath(named))
	}
	return h.show(func(r *route.Request) (page, error) { return h.searchPage(r, cmp.Or(string(named.Author), typed)) })(w, r)
}

func (h *handler) searchPage(r *route.Request, people string) (page, error) {
	shown := results{Query: r.Params.Word("q")}
	found, err := h.Discovery.Search(r.Context(), r.Caller, people, mostFound)
	if err != nil {
		return page{}, refusedForm{err, shown.page()}
	}
	for _, tag := range found.Tags {
		shown.Tags = append(shown.Tags, link{tagPath(tag.Tag), words.Verbatim("#" + tag.Spelling)})
	}
	if shown.People.Entries, err = entriesOf(r, found.People, h.entryOf); err != nil {
		return page{}, err
	}
	if isSignedIn(r) && shown.Query != "" {
		shown.Posts, err = h.streamOf(r, h.Home.Of(r.Context(), r.Caller).With(shown.Query))
		shown.Posts.keepSearch(shown.Query)
		shown.People.IsWhole = len(shown.Posts.Cards) > 0 || shown.Posts.Next != ""
	}
	return shown.page(), err
}

func (r results) page() page {
	return page{Template: "search", Title: words.New("Search"), Section: "people", Data: r}
}
