// Package export writes one user's posts, lists and reactions as a zip, and defines
// that format for package importer to read. It also writes a whole site's archive.
package export

import (
	"context"
	"io"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/gate"
	"github.com/img2web/img2web/internal/service/album"
	"github.com/img2web/img2web/internal/service/notification"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/visibility"
)

const (
	// exportMemory bounds all exports together. It is apart from the memory for sending
	// pictures, so that exports cannot hold up the rest of the site.
	exportMemory = 128 << 20
	// A zip's directory is held until its end, and takes entryMemory for each file, garbage included.
	entryMemory    = 1 << 10
	baseMemory     = 2 << 20
	exportsPerUser = 2
	// readAhead is how much of a post is fetched before any of it is written.
	readAhead = blog.MaxPostBytes
)

// Config is what a Service needs.
type Config struct {
	Store interface {
		Site(ctx context.Context) (blog.Site, error)
		Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error)
		Post(ctx context.Context, author blog.Login, id blog.PostID) (blog.Post, bool, error)
		Users(ctx context.Context, after blog.Login, limit int) ([]blog.User, error)
		Avatar(ctx context.Context, login blog.Login) ([]byte, error)
		ReactionsBy(ctx context.Context, login blog.Login) iter.Seq2[blog.Reaction, error]
		Comment(ctx context.Context, post blog.PostRef, id blog.ID) (blog.Comment, bool, error)
	}
	SiteName      string
	Albums        *album.Service
	Visibility    *visibility.Rule
	Reactions     *reaction.Service
	Notifications *notification.Service
	Posts         interface {
		Open(ctx context.Context, post *blog.Post, file blog.FileID) *post.Reader
	}
	Relations interface {
		List(ctx context.Context, viewer blog.User, list blog.List, after blog.Login) iter.Seq2[blog.User, error]
		Has(ctx context.Context, reader, author blog.Login) (bool, error)
	}
}

// Service writes exports.
type Service struct {
	config Config
	memory *gate.Gate
	shares *gate.Share[blog.Login]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{
		config: config,
		memory: gate.New(gate.Config{Work: "with other exports", Capacity: exportMemory, Queue: 128, MaxWait: 45 * time.Second}),
		shares: gate.NewShare[blog.Login](exportsPerUser),
	}
}

// IsCrowded reports whether exports are waiting for others to end.
func (s *Service) IsCrowded() bool { return s.memory.Waiting() > 0 }

// Write streams the user's export to w, holding part of one post at a time.
// After a failure the zip has no directory, so nobody can take it for a whole one.
func (s *Service) Write(ctx context.Context, w io.Writer, user blog.User) error {
	return s.inTurn(ctx, user.Login, func() (int64, error) { return s.memoryFor(ctx, user.Login) }, func() error { return s.write(ctx, w, user) })
}

// inTurn calls write once there is room for the memory that measure gives.
func (s *Service) inTurn(ctx context.Context, login blog.Login, measure func() (int64, error), write func() error) error {
	leaveShare, entered := s.shares.TryEnter(login)
	if !entered {
		return blog.Errorf(blog.RateLimited, "you have %d exports under way; let one of them finish first", exportsPerUser)
	}
	defer leaveShare()
	needed, err := measure()
	if err != nil {
		return err
	}
	leave, err := s.memory.Enter(ctx, needed)
	if err != nil {
		return err
	}
	defer leave()
	return write()
}

func (s *Service) memoryFor(ctx context.Context, author blog.Login) (int64, error) {
	entries, largest := 0, 0
	for post, err := range blog.WalkPosts(ctx, author, s.config.Store.Posts) {
		if err != nil {
			return 0, err
		}
		entries, largest = entries+1+2*len(post.Images), max(largest, post.QuotaBytes())
	}
	return int64(baseMemory + entries*entryMemory + min(largest, readAhead+post.MostPiece)), nil
}

func (s *Service) write(ctx context.Context, w io.Writer, user blog.User) error {
	account, err := s.account(ctx, user)
	if err != nil {
		return err
	}
	out := newArchive(w)
	if account.Avatar, err = s.writeAvatar(ctx, out, user); err != nil {
		return err
	}
	if err := out.addAccount(account); err != nil {
		return err
	}
	titles, err := s.writeAlbums(ctx, out, user)
	if err != nil {
		return err
	}
	written, err := s.writePosts(ctx, out, user.Login, titles)
	if err != nil {
		return err
	}
	if err := s.writeReactions(ctx, out, user, written); err != nil {
		return err
	}
	if err := s.writePage(ctx, out, account, written); err != nil {
		return err
	}
	return out.Close()
}

func (s *Service) account(ctx context.Context, user blog.User) (Account, error) {
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return Account{}, err
	}
	account := Account{Version: version, Site: site.ID, Login: user.Login, DisplayName: user.DisplayName, Bio: user.Bio, Private: user.Private}
	for list, logins := range account.lists() {
		*logins = []blog.Login{}
		for other, err := range s.config.Relations.List(ctx, user, list, "") {
			if err != nil {
				return Account{}, err
			}
			*logins = append(*logins, other.Login)
		}
	}
	// No list shows it, but it is what puts the user's own posts in their feed.
	readsOwn, err := s.config.Relations.Has(ctx, user.Login, user.Login)
	if readsOwn {
		account.Subscriptions = append(account.Subscriptions, user.Login)
		slices.Sort(account.Subscriptions)
	}
	return account, err
}

// writeAvatar returns the path of the file, or "" if the user has none.
func (s *Service) writeAvatar(ctx context.Context, out archive, user blog.User) (string, error) {
	data, err := s.config.Store.Avatar(ctx, user.Login)
	if err != nil {
		return "", err
	}
	if user.Avatar == "" || len(data) == 0 {
		return "", nil
	}
	name := PicturesFolder + "avatar" + blog.Format{ContentType: http.DetectContentType(data)}.Extension()
	file, err := out.create(name, out.begun)
	if err == nil {
		_, err = file.Write(data)
	}
	return name, err
}
