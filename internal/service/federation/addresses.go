package federation

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/markup"
	"github.com/img2web/img2web/internal/platform/activitypub"
)

// addresses makes the site's ids, which other servers keep for good. They name people by number, so that they are short and in ASCII.
type addresses struct {
	markup.Site
	host string
}

func (a addresses) at(format string, args ...any) string {
	return string(a.Site) + "/ap/" + fmt.Sprintf(format, args...)
}

// numberOf is 0 for the site itself, which has no login.
func numberOf(login blog.Login) int64 {
	if login == "" {
		return 0
	}
	return login.Number()
}

func (a addresses) actorID(login blog.Login) string     { return a.at("users/%d", numberOf(login)) }
func (a addresses) keyID(login blog.Login) string       { return a.actorID(login) + "#main-key" }
func (a addresses) followersID(login blog.Login) string { return a.actorID(login) + "/followers" }

func (a addresses) postID(post blog.PostRef, edition int64) string {
	id := a.at("posts/%d/%s", post.Author.Number(), post.ID)
	if edition != 0 {
		id += "/" + strconv.FormatInt(edition, 10)
	}
	return id
}

func (a addresses) commentID(post blog.PostRef, id blog.ID) string {
	return a.at("comments/%d/%s/%s", post.Author.Number(), post.ID, id)
}

// activityID is the same for the same parts, so that a server knows a delivery that is repeated.
func (a addresses) activityID(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return a.at("activities/%x", sum[:16])
}

var (
	safeHandle     = regexp.MustCompile(`^[a-z0-9_]+([.-]+[a-z0-9_]+)*$`)
	numberedHandle = regexp.MustCompile(`_([0-9]{19})$`)
	notInHandle    = regexp.MustCompile(`[^a-z0-9]+`)
)

// handleOf is a login as other servers know it. One that they would refuse, or that looks like such a handle, gets its number.
func handleOf(login blog.Login) string {
	if safeHandle.MatchString(string(login)) && !numberedHandle.MatchString(string(login)) {
		return string(login)
	}
	const mostOfStem = 10
	stem := notInHandle.ReplaceAllString(blog.SearchKey(string(login)), "")
	if login == "" {
		stem = "instance"
	}
	return fmt.Sprintf("%s_%019d", cmp.Or(stem[:min(len(stem), mostOfStem)], "user"), numberOf(login))
}

// AddressOf is what someone on another server types to find a user.
func (s *Service) AddressOf(login blog.Login) string {
	if login.IsRemote() {
		return string(login)
	}
	return handleOf(login) + "@" + s.host
}

var errNothing = blog.Errorf(blog.NotFound, "there is nothing at this address; it may have been deleted")

// LoginOf returns whom a number in one of the site's ids stands for.
func (s *Service) LoginOf(ctx context.Context, number string) (blog.Login, error) {
	parsed, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return "", errNothing
	}
	if parsed == 0 {
		return "", nil
	}
	return s.config.Numbering.Login(ctx, parsed)
}

// loginOfHandle is the reverse of handleOf, and also takes the login itself.
func (s *Service) loginOfHandle(ctx context.Context, handle blog.Login) (blog.Login, error) {
	if numbered := numberedHandle.FindStringSubmatch(string(handle)); numbered != nil {
		return s.LoginOf(ctx, numbered[1])
	}
	user, err := s.config.Accounts.Get(ctx, handle, blog.NotFound)
	return user.Login, err
}

var ownID = regexp.MustCompile(`^/(?:ap/(?:users|posts|comments)/([0-9]+)|@([^/?#]+))(?:/([0-9a-f-]{36})(?:/[0-9a-f-]+)?)?$`)

// own returns the person or the post that one of the site's ids or pages names. A comment's gives its post.
func (s *Service) own(ctx context.Context, address string) (ref blog.PostRef, err error) {
	parts := ownID.FindStringSubmatch(strings.TrimPrefix(address, string(s.Site)))
	if parts == nil || !s.isOwn(address) {
		return ref, errNothing
	}
	ref.ID, _ = blog.ParsePostID(parts[3]) // A person has none.
	if parts[1] != "" {
		ref.Author, err = s.LoginOf(ctx, parts[1])
		return ref, err
	}
	typed, _ := url.PathUnescape(parts[2])
	ref.Author, err = blog.NamedLogin(typed, blog.NotFound)
	return ref, err
}

func (s *Service) isOwn(address string) bool { return activitypub.HostOf(address) == s.host }

// ownUser returns the one of the site's people whom an id names.
func (s *Service) ownUser(ctx context.Context, id string) (blog.Login, error) {
	ref, err := s.own(ctx, id)
	if err != nil {
		return "", err
	}
	if ref.Author == "" || ref.Author.IsRemote() || !ref.ID.IsZero() {
		return "", errNothing
	}
	return ref.Author, nil
}
