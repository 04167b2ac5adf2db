// Package mention finds whom people's text mentions, for notifications and for every front's links.
package mention

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// Accounts finds accounts.
type Accounts interface {
	Get(ctx context.Context, login blog.Login, ifMissing blog.Code) (blog.User, error)
}

// Service knows the site's accounts and its host.
type Service struct {
	users Accounts
	site  *url.URL
}

// New returns a Service. With the site's address, which may be nil, @ada@its.host mentions ada.
func New(users Accounts, site *url.URL) *Service { return &Service{users: users, site: site} }

// maxMisses bounds the names that one request looks up in vain, since a writer can make up any number.
const maxMisses = 200

// Reader reads the texts of one request, one at a time.
type Reader struct {
	service *Service
	ctx     context.Context
	// known has the login for each name that was looked up, or "" for nobody.
	known  map[string]blog.Login
	misses int
}

// Reader returns one for the request that ctx stands for.
func (s *Service) Reader(ctx context.Context) *Reader {
	return &Reader{service: s, ctx: ctx, known: map[string]blog.Login{}}
}

// MayBeIn reports false for a text that cannot mention anyone, without parsing it.
func MayBeIn(text string) bool { return strings.Contains(text, "@") || strings.Contains(text, "＠") }

// Marks is blog.Marks with each mention's login filled in. It leaves out
// those that name nobody, and any after the first blog.MaxMentions people.
func (r *Reader) Marks(text string) (marks []blog.Mark, _ error) {
	var people []blog.Login
	for _, mark := range blog.Marks(text) {
		if mark.Handle == "" {
			marks = append(marks, mark)
			continue
		}
		login, length, err := r.resolve(mark.Handle)
		if err != nil {
			return nil, err
		}
		if login != "" && len(people) < blog.MaxMentions && !slices.Contains(people, login) {
			people = append(people, login)
		}
		if slices.Contains(people, login) {
			mark.Mention, mark.End = login, mark.End-len(mark.Handle)+length
			marks = append(marks, mark)
		}
	}
	return marks, nil
}

// In returns the different people whom a text mentions.
func (r *Reader) In(text string) ([]blog.Login, error) {
	if !MayBeIn(text) {
		return nil, nil
	}
	marks, err := r.Marks(text)
	return Among(marks), err
}

// Names reports whether a text mentions one person. It looks up only the names that could be theirs.
func (r *Reader) Names(text string, person blog.Login) (bool, error) {
	key := blog.SearchKey(string(person))
	for _, mark := range blog.Marks(text) {
		if mark.Handle == "" || !strings.HasPrefix(blog.SearchKey(mark.Handle), key) {
			continue
		}
		login, _, err := r.resolve(mark.Handle)
		if err != nil {
			return false, err
		}
		if login == person {
			return true, nil
		}
	}
	return false, nil
}

// Among is In for a text whose marks are at hand.
func Among(marks []blog.Mark) (people []blog.Login) {
	for _, mark := range marks {
		if mark.Mention != "" && !slices.Contains(people, mark.Mention) {
			people = append(people, mark.Mention)
		}
	}
	return people
}

// resolve returns whom a handle names, if anyone, and how many of its bytes do so. The rest end the sentence.
func (r *Reader) resolve(handle string) (_ blog.Login, length int, _ error) {
	if name, host, hasHost := strings.Cut(handle, "@"); hasHost {
		host = strings.TrimRight(host, ".-")
		address := name + "@" + host
		if !r.service.isOwn(host) {
			name = address
		}
		login, err := r.lookUp(name)
		return login, len(address), err
	}
	// A login can end in a dot, so the longest reading that is someone's wins.
	for _, name := range []string{handle, strings.TrimSuffix(handle, "."), strings.TrimRight(handle, ".")} {
		login, err := r.lookUp(name)
		if err != nil {
			return "", 0, err
		}
		if login != "" {
			return login, len(name), nil
		}
	}
	return "", 0, nil
}

func (s *Service) isOwn(host string) bool {
	return s.site != nil && (strings.EqualFold(host, s.site.Host) || strings.EqualFold(host, s.site.Hostname()))
}

func (r *Reader) lookUp(name string) (blog.Login, error) {
	if login, isKnown := r.known[name]; isKnown || r.misses >= maxMisses {
		return login, nil
	}
	var user blog.User
	login, err := blog.NamedLogin(name, blog.NotFound)
	if err == nil {
		user, err = r.service.users.Get(r.ctx, login, blog.NotFound)
	}
	switch blog.CodeOf(err) {
	case "":
	case blog.NotFound:
		r.misses++
	default:
		return "", err
	}
	r.known[name] = user.Login
	return user.Login, nil
}
