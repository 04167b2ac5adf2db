package mastodon

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/markup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/home"
)

func (h *handler) searchRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: v2 + "/search", Access: viewer, Class: read, Scope: "read:search", Handle: h.search},
		{Method: "GET", Path: v1 + "/accounts/search", Access: actor, Class: read, Scope: "read:accounts", Handle: h.searchAccounts},
		{Method: "GET", Path: v1 + "/tags/{tag}", Access: viewer, Class: read, Scope: "read:statuses", Handle: getTag},
	}
}

// maxOffset is where results end, since each page finds all that come before it again.
const maxOffset = 400

// search is what an app looks for.
type search struct {
	q             string
	offset, limit int
}

// searchOf turns an address on another server, if the app asks to resolve it, into that of its page here.
func (h *handler) searchOf(r *route.Request, usualLimit int) (search, error) {
	offset, _ := strconv.Atoi(r.Params.Word("offset"))
	if offset > maxOffset {
		return search{limit: usualLimit}, nil
	}
	s := search{q: r.Params.Word("q"), offset: max(offset, 0), limit: limitOf(&r.Params, usualLimit)}
	if !isSet(r, "resolve") {
		return s, nil
	}
	found, err := h.Fetch(r, s.q)
	if !found.ID.IsZero() {
		s.q = markup.Site(r.Origin()).PostURL(found)
	} else if found.Author != "" {
		s.q = string(found.Author)
	}
	return s, err
}

func (s search) end() int { return s.offset + s.limit }

func pageOf[T any](s search, found []T) []T {
	return found[min(s.offset, len(found)):min(s.end(), len(found))]
}

func unlessAbsent(err error) error {
	if code := blog.CodeOf(err); code == blog.NotFound || code == blog.Forbidden {
		return nil
	}
	return err
}

// withoutOwnHost reads @ada@this.site as ada. It leaves another site's name.
func withoutOwnHost(r *route.Request, typed string) string {
	name, host, _ := strings.Cut(strings.TrimPrefix(typed, "@"), "@")
	site, err := url.Parse(r.Origin())
	if err != nil {
		return name
	}
	if host != "" && !strings.EqualFold(host, site.Host) && !strings.EqualFold(host, site.Hostname()) {
		return typed
	}
	return name
}

// pageAt returns what the address of a profile or a post on this site names, or nothing.
func pageAt(r *route.Request, address string) (login, postID string) {
	path, isOwn := strings.CutPrefix(address, r.Origin()+"/@")
	if !isOwn {
		return "", ""
	}
	parsed, err := url.Parse("/" + path)
	if err != nil {
		return "", ""
	}
	login, postID, _ = strings.Cut(parsed.Path[1:], "/")
	return login, postID
}

// userNamed takes a login, a handle or the address of a profile.
func (h *handler) userNamed(r *route.Request, typed string) (blog.User, error) {
	if login, postID := pageAt(r, typed); login != "" && postID == "" {
		typed = login
	}
	login, err := blog.NamedLogin(withoutOwnHost(r, typed), blog.NotFound)
	if err != nil {
		return blog.User{}, err
	}
	return h.Accounts.Profile(r.Context(), r.Caller, login)
}

// findPeople puts whoever is named exactly first, even across a block, since that is how some apps find whom to unblock.
func (h *handler) findPeople(r *route.Request, s search) ([]entity, error) {
	people, err := h.Discovery.People(r.Context(), r.Caller, withoutOwnHost(r, s.q), s.end())
	named, namedErr := h.userNamed(r, s.q)
	if named.IsActive() {
		people = slices.Insert(slices.DeleteFunc(people, func(user blog.User) bool { return user.Login == named.Login }), 0, named)
	}
	if err := cmp.Or(err, unlessAbsent(namedErr)); err != nil {
		return nil, err
	}
	return present(h, r, (*presenter).accounts, pageOf(s, people)...)
}

// findPosts finds a post by its address, or by words among those of one account. Unless another is named, that is the caller,
// and the newest of their home are searched too.
func (h *handler) findPosts(r *route.Request, s search) (found []entity, err error) {
	var page blog.Page
	author := r.Caller.Login
	if id := r.Params.Word("account_id"); id != "" {
		author, err = h.loginOf(r.Context(), id)
	}
	name, idText := pageAt(r, s.q)
	login, _ := blog.ParseAnyLogin(name)
	if id, _ := blog.ParsePostID(idText); login != "" && !id.IsZero() {
		page.Posts, err = h.Posts.GetAll(r.Context(), r.Caller, []blog.PostRef{{Author: login, ID: id}})
		page.Posts = pageOf(s, page.Posts)
	} else if r.Params.Word("account_id") == "" && author != "" && blog.CleanName(s.q) != "" {
		page.Posts, err = h.findAtHome(r, s)
	} else if author != "" && blog.CleanName(s.q) != "" {
		page, err = h.Discovery.PostsWith(r.Context(), r.Caller, author, s.q, blog.PageQuery{Skip: s.offset, Limit: s.limit})
	}
	if err := unlessAbsent(err); err != nil {
		return nil, err
	}
	return present(h, r, (*presenter).statuses, page.Posts...)
}

func (h *handler) findAtHome(r *route.Request, s search) ([]*blog.Post, error) {
	own, err := h.Discovery.PostsWith(r.Context(), r.Caller, r.Caller.Login, s.q, blog.PageQuery{Limit: s.end()})
	if err != nil {
		return nil, err
	}
	others, err := h.Home.Of(r.Context(), r.Caller).With(s.q)(blog.PageQuery{Limit: s.end()})
	return pageOf(s, home.Merged(blog.PageQuery{Limit: s.end()}, own, others).Posts), err
}

func (h *handler) findTags(r *route.Request, s search) ([]entity, error) {
	tags, err := h.Discovery.Tags(r.Context(), r.Caller, s.q, s.end())
	found := []entity{}
	for _, tag := range pageOf(s, tags) {
		found = append(found, tagEntity(r, tag.Tag))
	}
	return found, err
}

func tagEntity(r *route.Request, tag blog.Tag) entity {
	return append(openObject(object{"name": tag, "url": markup.Site(r.Origin()).TagURL(tag), "history": none, "following": false}), '}')
}

func getTag(w http.ResponseWriter, r *route.Request) error {
	tag, err := blog.ParseTag(r.PathText("tag"))
	if err != nil {
		return blog.Recode(err, blog.NotFound, nil)
	}
	return writeJSON(w, tagEntity(r, tag))
}

func (h *handler) search(w http.ResponseWriter, r *route.Request) error {
	asked, err := h.searchOf(r, statusesAPage)
	if err != nil {
		return err
	}
	results, only := object{}, r.Params.Word("type")
	for kind, find := range map[string]func(*route.Request, search) ([]entity, error){
		"accounts": h.findPeople, "statuses": h.findPosts, "hashtags": h.findTags,
	} {
		if only != "" && only != kind {
			results[kind] = none
		} else if results[kind], err = find(r, asked); err != nil {
			return err
		}
	}
	return writeJSON(w, results)
}

func (h *handler) searchAccounts(w http.ResponseWriter, r *route.Request) error {
	asked, err := h.searchOf(r, othersAPage)
	if err != nil {
		return err
	}
	found, err := h.findPeople(r, asked)
	if err != nil {
		return err
	}
	return writeList(w, found)
}
