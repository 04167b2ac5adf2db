package app

import (
	"context"
	"errors"

	"github.com/img2web/img2web/internal/blog"
)

// dependents keeps tags, numbers and notifications in step with posts and edges.
type dependents struct{ site *Site }

// Posted notifies nobody of a post from long ago, as most imported ones are.
func (d dependents) Posted(ctx context.Context, post *blog.Post) {
	d.warn(ctx, d.site.Discovery.Retag(ctx, post.Ref(), "", post.Caption))
	if d.site.Notifications.IsNews(post.ID.Time()) {
		d.warn(ctx, d.site.Notifications.Captioned(ctx, post))
	}
}

func (d dependents) Edited(ctx context.Context, post *blog.Post, oldCaption string) {
	d.warn(ctx, errors.Join(d.site.Discovery.Retag(ctx, post.Ref(), oldCaption, post.Caption), d.site.Notifications.Captioned(ctx, post)))
}

func (d dependents) Deleted(ctx context.Context, post *blog.Post) {
	d.warn(ctx, errors.Join(d.site.Discovery.Retag(ctx, post.Ref(), post.Caption, ""), d.site.Store.PurgePost(ctx, post.Ref())))
}

func (d dependents) Subscribed(ctx context.Context, edge blog.Edge) {
	d.warnOfLoss(ctx, d.site.Notifications.Subscribed(ctx, edge))
}

func (d dependents) Withdrawn(ctx context.Context, request blog.Edge) {
	d.warn(ctx, d.site.Notifications.Withdrawn(ctx, request))
}

func (d dependents) Approved(ctx context.Context, request blog.Edge) {
	d.warnOfLoss(ctx, d.site.Notifications.Approved(ctx, request))
}

func (d dependents) BlockChanged(ctx context.Context, block blog.Edge) {
	ctx = context.WithoutCancel(ctx)
	d.warn(ctx, errors.Join(d.site.recountReactions(ctx, block.From, block.To), d.site.recountReactions(ctx, block.To, block.From)))
}

func (d dependents) FollowersChanged(ctx context.Context, login blog.Login) {
	d.site.Tallies.Changed(ctx, blog.FollowersOf(login))
}

func (d dependents) warn(ctx context.Context, err error) {
	if err != nil {
		d.site.Options.Log.WarnContext(ctx, "some tags, numbers or notifications are left for img2web sweep", "error", err)
	}
}

func (d dependents) warnOfLoss(ctx context.Context, err error) {
	if err != nil {
		d.site.Options.Log.WarnContext(ctx, "a notification of a subscription is lost", "error", err)
	}
}
