package visibility

import (
	"context"

	"github.com/img2web/img2web/internal/blog"
)

// Counted returns the test of who is in a number. A number is the same for every viewer,
// so it leaves out those whom nobody is shown, and a user who subscribes to themselves.
func (r *Rule) Counted(ctx context.Context, key blog.CountKey) (func(blog.Login) bool, error) {
	owner := key.Subject.Author
	if key.Of == blog.Followers {
		return r.CountedBeside(ctx, owner)
	}
	suspended, err := r.Suspended(ctx)
	if err != nil {
		return nil, err
	}
	relationships, err := r.Relationships(ctx, owner)
	return func(login blog.Login) bool { return !suspended.Has(login) && !relationships.Blocked(login) }, err
}

// CountedBeside is Counted for a user's followers and subscriptions, which a block ends.
func (r *Rule) CountedBeside(ctx context.Context, owner blog.Login) (func(blog.Login) bool, error) {
	suspended, err := r.Suspended(ctx)
	return func(login blog.Login) bool { return login != owner && !suspended.Has(login) }, err
}

// Suspended returns the users who are suspended, which must not be changed.
func (r *Rule) Suspended(ctx context.Context) (blog.Logins, error) {
	return r.suspended.View(ctx).Get(ctx, struct{}{}, func(ctx context.Context) (blog.Logins, error) {
		return blog.Collect(blog.WalkLogins(func(after blog.Login, limit int) ([]blog.Login, error) {
			return r.config.Store.Suspensions(ctx, after, limit)
		}))
	})
}
