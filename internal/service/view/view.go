// Package view builds what a screen needs, for a whole page at once and for
// every front. Its queries grow with the page, never with followers or likes.
package view

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/service/reaction"
	"github.com/img2web/img2web/internal/service/relation"
	"github.com/img2web/img2web/internal/service/tally"
	"github.com/img2web/img2web/internal/service/visibility"
)

// Config is what a Service needs.
type Config struct {
	Accounts   *account.Service
	Posts      *post.Service
	Relations  *relation.Service
	Reactions  *reaction.Service
	Tallies    *tally.Service
	Visibility *visibility.Rule
	// ImageURL, if set, starts the addresses of the pictures that a stranger may see.
	ImageURL string
	Caches   cache.Registry
	// CacheBytes bounds the cached counts of subscriptions; 0 caches nothing.
	CacheBytes int64
}

// Service builds views.
type Service struct {
	config        Config
	subscriptions *cache.Cache[blog.Login, int]
}

// New returns a Service.
func New(config Config) *Service {
	return &Service{config: config, subscriptions: cache.New(config.Caches, cache.Spec[blog.Login, int]{
		Name: "numbers of subscriptions", MaxBytes: config.CacheBytes,
		BytesOf:       func(int) int { return 0 },
		InvalidatedBy: []blog.ChangeKind{blog.SubscriptionsChanged}, KeysOf: cache.ByLogin,
		ClearedBy: []blog.ChangeKind{blog.SuspensionsChanged, blog.UserErased},
	})}
}

// Expand says what to add to posts.
type Expand struct{ Author, Reactions bool }

// Post is a post with what was asked of it. The Tally, Liked and Reposted are set by Expand.Reactions, and the rest by Expand.Author.
type Post struct {
	*blog.Post
	By blog.User
	// Reposter is nobody unless the post has a Via.
	Reposter blog.User
	// Audience is its visibility as its account narrows it. IsPublic means that a stranger may see it.
	Audience blog.Visibility
	IsPublic bool
	// ShowsDetails means that the viewer may see the Details of its images.
	ShowsDetails bool
	blog.Tally
	// Liked and Reposted are whether the viewer does so.
	Liked, Reposted bool
}

// Posts adds to posts that a service has returned to viewer.
func (s *Service) Posts(ctx context.Context, viewer blog.User, posts []*blog.Post, expand Expand) ([]Post, error) {
	shown, refs, logins := make([]Post, len(posts)), make([]blog.PostRef, len(posts)), make([]blog.Login, len(posts))
	for i, post := range posts {
		shown[i].Post, refs[i], logins[i] = post, post.Ref(), post.Author
	}
	if expand.Author {
		authors, err := s.config.Accounts.FindAll(ctx, logins)
		if err != nil {
			return nil, err
		}
		for i, author := range authors {
			shown[i].By = visibility.Profile(viewer, author)
			shown[i].ShowsDetails = s.config.Visibility.ShowsDetails(viewer, author)
			shown[i].Audience, shown[i].IsPublic = visibility.Effective(author, posts[i]), s.config.Visibility.IsPublic(author, posts[i])
			if via := posts[i].Via; via != nil {
				if shown[i].Reposter, err = s.config.Accounts.Find(ctx, via.Author); err != nil {
					return nil, err
				}
				shown[i].Reposter = visibility.Profile(viewer, shown[i].Reposter)
			}
		}
	}
	if !expand.Reactions {
		return shown, nil
	}
	numbers, err := s.config.Tallies.Of(ctx, refs)
	if err != nil {
		return nil, err
	}
	liked, err := s.config.Reactions.Liked(ctx, viewer.Login, refs)
	if err != nil {
		return nil, err
	}
	// Most pages have no post that anyone has reposted, and so need no query for that.
	var passedOn []blog.PostRef
	for i, ref := range refs {
		if numbers[i][blog.Reposts] > 0 {
			passedOn = append(passedOn, ref)
		}
	}
	reposted, err := s.config.Reactions.Reposted(ctx, viewer.Login, passedOn)
	for i, ref := range refs {
		shown[i].Tally = blog.Tally{Likes: numbers[i][blog.Likes], Comments: numbers[i][blog.Comments], Reposts: numbers[i][blog.Reposts]}
		shown[i].Liked, shown[i].Reposted = liked[ref], reposted[ref]
	}
	return shown, err
}

// ShowsDetails says of each post whether viewer may see the Details of its images.
func (s *Service) ShowsDetails(ctx context.Context, viewer blog.User, posts []*blog.Post) ([]bool, error) {
	shows := make([]bool, len(posts))
	var asked []int
	var logins []blog.Login
	for i, post := range posts {
		if slices.ContainsFunc(post.Images, func(image blog.Image) bool { return image.Details != "" }) {
			asked, logins = append(asked, i), append(logins, post.Author)
		}
	}
	if asked == nil {
		return shows, nil
	}
	authors, err := s.config.Accounts.FindAll(ctx, logins)
	if err != nil {
		return nil, err
	}
	for i, author := range authors {
		shows[asked[i]] = s.config.Visibility.ShowsDetails(viewer, author)
	}
	return shows, nil
}

// ImageOrigin is what to put before the paths of a post's pictures. It is empty for the site's own address.
func (s *Service) ImageOrigin(author blog.User, post *blog.Post) string {
	if s.config.Visibility.IsPublic(author, post) {
		return s.config.ImageURL
	}
	return ""
}

// ImageOrigins is ImageOrigin for each post, or nil on a site that has no other.
func (s *Service) ImageOrigins(ctx context.Context, posts []*blog.Post) ([]string, error) {
	if s.config.ImageURL == "" {
		return nil, nil
	}
	shown, err := s.Posts(ctx, blog.User{}, posts, Expand{Author: true})
	origins := make([]string, len(shown))
	for i, post := range shown {
		origins[i] = s.ImageOrigin(post.By, post.Post)
	}
	return origins, err
}

// Profile is a user as a viewer sees them.
type Profile struct {
	blog.User
	Numbers
	relation.Relationship
	// Withheld means that privacy or a block keeps the user's lists from the viewer.
	Withheld bool
	// SharesDetails is their PhotoDetails, or the site's default.
	SharesDetails bool
}

// Profile returns the user whom viewer means by a login.
func (s *Service) Profile(ctx context.Context, viewer blog.User, login blog.Login) (Profile, error) {
	user, err := s.config.Accounts.Profile(ctx, viewer, login)
	if err != nil {
		return Profile{}, err
	}
	profiles, err := s.Profiles(ctx, viewer, []blog.User{user})
	return profiles[0], err
}

// Profiles adds to users whom a service has returned to viewer.
func (s *Service) Profiles(ctx context.Context, viewer blog.User, users []blog.User) ([]Profile, error) {
	profiles, filter := make([]Profile, len(users)), s.config.Visibility.For(ctx, viewer)
	return profiles, each(users, func(i int, user blog.User) error {
		access, err := filter.Access(user)
		if err != nil {
			return err
		}
		profile := &profiles[i]
		profile.User, profile.Withheld = user, access == visibility.Withheld
		profile.SharesDetails = s.config.Visibility.SharesDetails(user)
		if profile.Numbers, err = s.numbersOf(ctx, filter, user); err != nil {
			return err
		}
		profile.Relationship, err = s.config.Relations.RelationshipTo(ctx, viewer, user.Login)
		return err
	})
}

const parallelism = 8

// each calls visit for several users at a time.
func each(users []blog.User, visit func(i int, user blog.User) error) error {
	var reads errgroup.Group
	reads.SetLimit(parallelism)
	for i, user := range users {
		reads.Go(func() error { return visit(i, user) })
	}
	return reads.Wait()
}
