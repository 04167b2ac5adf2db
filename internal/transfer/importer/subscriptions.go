package importer

import (
	"context"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// resubscribe makes those of the exports' subscriptions that reader lacks.
func resubscribe(ctx context.Context, config Config, reader blog.Login, authors []blog.Login, summary *Summary) error {
	for _, author := range slices.Compact(slices.Sorted(slices.Values(authors))) {
		added, err := subscribe(ctx, config, reader, author)
		name := "the subscription to " + string(author)
		switch blog.CodeOf(err) {
		case "":
			if added {
				summary.Subscribed++
			}
		case blog.UnknownLogin:
			summary.Skipped = append(summary.Skipped, Note{Name: name, Reason: "there is no such user here"})
		case blog.Forbidden:
			summary.Skipped = append(summary.Skipped, Note{Name: name, Reason: reason(err)})
		case blog.SubscriptionLimit:
			summary.Failed = append(summary.Failed, Note{Name: name, Reason: reason(err)})
		default:
			return err
		}
	}
	return nil
}

func subscribe(ctx context.Context, config Config, reader, author blog.Login) (added bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	if _, err := config.Users.Get(ctx, author, blog.UnknownLogin); err != nil {
		return false, err
	}
	if has, err := config.Subscriptions.Has(ctx, reader, author); has || err != nil {
		return false, err
	}
	if config.DryRun {
		return true, nil
	}
	_, err = config.Subscriptions.Add(ctx, reader, author)
	return true, err
}
