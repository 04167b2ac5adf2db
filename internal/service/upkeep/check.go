package upkeep

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// gentleRate is how many bytes a second a server checks, after fullSpeedFor.
const gentleRate = 2 << 20

// Checked counts what a check has read.
type Checked struct {
	blog.Amount
	// Hurt is how many of the posts have a file that is lost, or could not be read.
	Hurt int
}

// Verify reads every post's files against their checksums, and tells found of each that fails.
func (s *Service) Verify(ctx context.Context, found func(blog.Damage)) (checked Checked, _ error) {
	err := s.checkFrom(ctx, blog.PostRef{}, func(post *blog.Post, damages []blog.Damage) error {
		checked.Amount = checked.Plus(blog.Amount{Posts: 1, Bytes: int64(post.QuotaBytes())})
		if damages != nil {
			checked.Hurt++
		}
		for _, damage := range damages {
			found(damage)
		}
		return nil
	})
	return checked, err
}

// checkGently is Verify as a job. Its cursor is a post's id, a space and its author.
func (s *Service) checkGently(ctx context.Context, cursor string, reached func(string)) error {
	id, author, _ := strings.Cut(cursor, " ")
	after, _ := blog.ParsePostID(id) // An empty cursor gives the zero id.
	began := time.Now()
	return s.checkFrom(ctx, blog.PostRef{Author: blog.Login(author), ID: after}, func(post *blog.Post, damages []blog.Damage) error {
		for _, damage := range damages {
			s.config.Log.ErrorContext(ctx, "a stored file failed its check", "file", damage.String())
		}
		reached(post.ID.String() + " " + string(post.Author))
		if time.Since(began) > fullSpeedFor {
			select {
			case <-time.After(time.Duration(post.QuotaBytes()) * time.Second / gentleRate):
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	})
}

// checkFrom checks the posts that follow one, and records on the site those that have lost a file.
func (s *Service) checkFrom(ctx context.Context, after blog.PostRef, checked func(*blog.Post, []blog.Damage) error) error {
	if after.Author != "" {
		if err := s.checkAuthor(ctx, after, checked); err != nil {
			return err
		}
	}
	for user, err := range blog.WalkUsers(ctx, after.Author, s.config.Store.Users) {
		if err != nil {
			return err
		}
		if !user.Exists() {
			continue
		}
		if err := s.checkAuthor(ctx, blog.PostRef{Author: user.Login}, checked); err != nil {
			return err
		}
	}
	return s.finishCheck(ctx)
}

func (s *Service) checkAuthor(ctx context.Context, after blog.PostRef, checked func(*blog.Post, []blog.Damage) error) error {
	for post, err := range blog.WalkPosts(ctx, after.Author, s.config.Store.Posts) {
		if err != nil {
			return err
		}
		if post.Deleted || post.RepostOf != nil || !after.ID.IsZero() && post.ID.Compare(after.ID) >= 0 {
			continue
		}
		damages, err := s.config.Posts.Check(ctx, &post)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(damages, isLost) {
			if err := s.recordHurt(ctx, post.Ref()); err != nil {
				return err
			}
		}
		if err := checked(&post, damages); err != nil {
			return err
		}
	}
	return nil
}

func isLost(damage blog.Damage) bool { return blog.IsLost(damage.Cause) }

func (s *Service) recordHurt(ctx context.Context, post blog.PostRef) error {
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return err
	}
	if slices.Contains(site.Check.Hurt, post) || len(site.Check.Hurt) >= blog.MaxHurt {
		return nil
	}
	site.Check.Hurt = append(site.Check.Hurt, post)
	return s.config.Store.SetCheck(ctx, site.Check)
}

// finishCheck drops from the record the posts that have been mended or deleted.
func (s *Service) finishCheck(ctx context.Context) error {
	site, err := s.config.Store.Site(ctx)
	if err != nil {
		return err
	}
	check := blog.Check{FinishedAt: time.Now().UTC().Truncate(time.Second)}
	for _, ref := range site.Check.Hurt {
		post, _, err := s.config.Store.Post(ctx, ref.Author, ref.ID)
		if err != nil {
			return err
		}
		damages, err := s.config.Posts.Check(ctx, &post)
		if err != nil {
			return err
		}
		if damages != nil {
			check.Hurt = append(check.Hurt, ref)
		}
	}
	return s.config.Store.SetCheck(ctx, check)
}
