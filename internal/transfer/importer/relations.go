package importer

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/export"
)

// relations gives an account the blocks, mutes and subscriptions of the exports' accounts.
type relations struct {
	config   Config
	owner    blog.Login
	accounts []export.Account
	summary  *Summary
}

func (r relations) blockAndMute(ctx context.Context) error {
	if r.config.Undo {
		return nil
	}
	unlessDry := func(add func(ctx context.Context, actor, other blog.Login) error) func(blog.Login) error {
		return func(other blog.Login) error {
			if r.config.DryRun {
				return nil
			}
			return add(ctx, r.owner, other)
		}
	}
	err := r.each(ctx, "the block of ", func(a export.Account) []blog.Login { return a.Blocks }, unlessDry(r.config.Relations.Block))
	if err != nil {
		return err
	}
	return r.each(ctx, "the mute of ", func(a export.Account) []blog.Login { return a.Mutes }, unlessDry(r.config.Relations.Mute))
}

// subscribe only asks a private account.
func (r relations) subscribe(ctx context.Context) error {
	wanted := func(a export.Account) []blog.Login { return slices.Concat(a.Subscriptions, a.Requested) }
	return r.each(ctx, "the subscription to ", wanted, func(author blog.Login) error {
		has, err := r.config.Relations.Has(ctx, r.owner, author)
		if err != nil {
			return err
		}
		if has {
			return nil
		}
		if !r.config.DryRun {
			_, err = r.config.Relations.Add(ctx, r.owner, author)
		}
		if err == nil {
			r.summary.Subscribed++
		}
		return err
	})
}

// each calls add for the listed logins that exist here, and notes the others.
func (r relations) each(ctx context.Context, what string, list func(export.Account) []blog.Login, add func(blog.Login) error) error {
	var logins []blog.Login
	for _, account := range r.accounts {
		logins = append(logins, list(account)...)
	}
	slices.Sort(logins)
	for _, other := range slices.Compact(logins) {
		if err := ctx.Err(); err != nil {
			return err
		}
		_, err := r.config.Accounts.Get(ctx, other, blog.UnknownLogin)
		if err == nil {
			err = add(other)
		}
		switch name := what + string(other); blog.CodeOf(err) {
		case "":
		case blog.UnknownLogin, blog.NotFound:
			r.summary.record(r.summary.Total, name, skipNoUser)
		case blog.Forbidden, blog.InvalidParameter:
			r.summary.record(r.summary.Total, name, skipNotAllowed)
		case blog.SubscriptionLimit:
			r.summary.record(r.summary.Total, name, err)
		default:
			return err
		}
	}
	return nil
}
