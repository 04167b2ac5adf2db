package federation

import (
	"cmp"
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/moderation"
)

var reports = ratelimit.Rule{Limit: 30, Window: time.Hour}

// report files a Flag for the moderators, once.
func (a arrival) report(ctx context.Context) error {
	key := shelf("flagged", a.activityID(a.from.ID, a.activity.ID()))
	isFiled, err := a.records.load(ctx, key, new(bool))
	if err != nil {
		return err
	}
	if isFiled {
		return nil
	}
	complaint, err := a.complaint(ctx)
	if err != nil {
		return err
	}
	if complaint.Accused == "" || complaint.Accused.IsRemote() {
		return nil
	}
	if !a.config.Limiter.Take(ctx, "reports:"+registeredDomain(a.from.Login.Host()), reports).Allowed {
		return nil // Kept for later, a flood would only reach the moderators more slowly.
	}
	if _, err := a.config.Moderation.Report(ctx, a.user, complaint); err != nil {
		return err
	}
	return a.records.put(ctx, key, a.from.Login, retryTime, true)
}

// complaint is of the first of the site's people whom a Flag names, and of the first of their posts that its sender may see.
func (a arrival) complaint(ctx context.Context) (moderation.Complaint, error) {
	complaint := moderation.Complaint{Reason: clipped(a.activity.Text("content"), blog.MaxReasonLength)}
	ids := a.activity.IDs("object")
	for _, id := range ids[:min(len(ids), blog.MaxLinks)] {
		ref, err := a.own(ctx, id)
		if blog.IgnoreNotFound(err) != nil {
			return complaint, err
		}
		if complaint.Accused = cmp.Or(complaint.Accused, ref.Author); ref.ID.IsZero() || ref.Author != complaint.Accused {
			continue
		}
		if _, err := a.config.Posts.GetToReport(ctx, a.user, ref.Author, ref.ID); blog.CodeOf(err) != blog.NotFound {
			complaint.Post = ref.ID
			return complaint, err
		}
	}
	return complaint, nil
}
