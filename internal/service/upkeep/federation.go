package upkeep

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/work"
)

func (s *Service) handleFederation() {
	servers := s.config.Federation
	for kind, handler := range map[blog.EventKind]work.Handler{
		blog.NewsToSpread:    servers.Spread,
		blog.DeliveryDue:     servers.Deliver,
		blog.ActivityArrived: servers.Apply,
		blog.AvatarChanged:   servers.FetchAvatar,
		blog.FollowAccepted:  servers.FetchRecent,
		blog.ListToFollow:    servers.FollowEach,
		blog.AddressToFollow: servers.Follow,
		blog.DomainToErase:   servers.EraseBlocked,
	} {
		switch {
		case s.config.LeavesFederation:
			handler = func(context.Context, blog.Event) error { return work.ErrBusy }
		case servers == nil:
			handler = func(context.Context, blog.Event) error { return nil } // It has been turned off.
		}
		s.config.Work.HandleDeliveries(kind, handler)
	}
	if servers != nil {
		s.config.Work.Schedule(work.Job{Name: "federation", Every: 24 * time.Hour, Run: whole(servers.Tidy)})
	}
}
