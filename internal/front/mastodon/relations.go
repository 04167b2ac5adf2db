package mastodon

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

func (h *handler) relationRoutes() []route.Route {
	const subscribe, react, requestPath = ratelimit.Subscribe, ratelimit.React, v1 + "/follow_requests/{account}"
	return []route.Route{
		{Method: "GET", Path: accountPath + "/followers", Access: viewer, Class: read, Scope: "read:accounts", Handle: h.accountsList(blog.Subscription.To)},
		{Method: "GET", Path: accountPath + "/following", Access: viewer, Class: read, Scope: "read:accounts", Handle: h.accountsList(blog.Subscription.From)},
		{Method: "POST", Path: accountPath + "/follow", Access: actor, Class: subscribe, Scope: "write:follows", Handle: h.follow},
		{Method: "POST", Path: accountPath + "/unfollow", Access: actor, Class: subscribe, Scope: "write:follows", Handle: h.relate(h.Relations.Remove)},
		{Method: "POST", Path: accountPath + "/remove_from_followers", Access: actor, Class: subscribe, Scope: "write:follows", Handle: h.relate(h.removeFollower)},

		{Method: "GET", Path: v1 + "/follow_requests", Access: actor, Class: read, Scope: "read:follows", Handle: h.callersList(blog.Request.To)},
		{Method: "POST", Path: requestPath + "/authorize", Access: actor, Class: subscribe, Scope: "write:follows", Handle: h.relate(h.Relations.Approve)},
		{Method: "POST", Path: requestPath + "/reject", Access: actor, Class: subscribe, Scope: "write:follows", Handle: h.relate(h.Relations.Decline)},

		{Method: "GET", Path: v1 + "/blocks", Access: actor, Class: read, Scope: "read:blocks", Handle: h.callersList(blog.Block.From)},
		{Method: "POST", Path: accountPath + "/block", Access: actor, Class: react, Scope: "write:blocks", Handle: h.relate(h.Relations.Block)},
		{Method: "POST", Path: accountPath + "/unblock", Access: actor, Class: react, Scope: "write:blocks", Handle: h.relate(h.Relations.Unblock)},
		{Method: "GET", Path: v1 + "/mutes", Access: actor, Class: read, Scope: "read:mutes", Handle: h.callersList(blog.Mute.From)},
		{Method: "POST", Path: accountPath + "/mute", Access: actor, Class: react, Scope: "write:mutes", Handle: h.mute},
		{Method: "POST", Path: accountPath + "/unmute", Access: actor, Class: react, Scope: "write:mutes", Handle: h.relate(h.Relations.Unmute)},
	}
}

type relationshipJSON struct {
	ID                  string `json:"id"`
	Following           bool   `json:"following"`
	FollowedBy          bool   `json:"followed_by"`
	Requested           bool   `json:"requested"`
	RequestedBy         bool   `json:"requested_by"`
	Blocking            bool   `json:"blocking"`
	Muting              bool   `json:"muting"`
	MutingNotifications bool   `json:"muting_notifications"`
	Notifying           bool   `json:"notifying"`

	ShowingReblogs bool `json:"showing_reblogs"`
	// The site tells nobody who blocks them, and has none of the rest.
	BlockedBy      bool `json:"blocked_by"`
	DomainBlocking bool `json:"domain_blocking"`
	Endorsed       bool `json:"endorsed"`
}

func (h *handler) relationship(r *route.Request, other blog.Login) (relationshipJSON, error) {
	relationship, err := h.Relations.RelationshipTo(r.Context(), r.Caller, other)
	if err != nil {
		return relationshipJSON{}, err
	}
	var rings bool
	if relationship.Subscribed || relationship.Requested {
		rings, err = h.Relations.Rings(r.Context(), r.Caller.Login, other)
	}
	return relationshipJSON{
		ID: accountID(other), Notifying: rings, ShowingReblogs: relationship.Subscribed, Following: relationship.Subscribed, FollowedBy: relationship.FollowsViewer, Requested: relationship.Requested,
		RequestedBy: relationship.RequestedViewer, Blocking: relationship.Blocked, Muting: relationship.Muted, MutingNotifications: relationship.Muted,
	}, err
}

// relationships leaves out the accounts that are gone.
func (h *handler) relationships(w http.ResponseWriter, r *route.Request) error {
	ids := listParam(r, "id")
	found := make([]relationshipJSON, len(ids))
	var reads errgroup.Group
	reads.SetLimit(8)
	for i, id := range ids {
		reads.Go(func() error {
			other, err := h.loginOf(r.Context(), id)
			if err == nil {
				found[i], err = h.relationship(r, other)
			}
			return unlessAbsent(err)
		})
	}
	if err := reads.Wait(); err != nil {
		return err
	}
	return writeJSON(w, slices.DeleteFunc(found, func(one relationshipJSON) bool { return one.ID == "" }))
}

// relate serves something that the caller does to the account in the path, and tells how they then stand.
func (h *handler) relate(act func(ctx context.Context, caller, other blog.Login) error) route.HandleFunc {
	return h.onAccount(func(w http.ResponseWriter, r *route.Request, other blog.User) error {
		if err := act(r.Context(), r.Caller.Login, other.Login); err != nil {
			return err
		}
		relationship, err := h.relationship(r, other.Login)
		if err != nil {
			return err
		}
		return writeJSON(w, relationship)
	})
}

func (h *handler) follow(w http.ResponseWriter, r *route.Request) error {
	return h.relate(func(ctx context.Context, caller, other blog.Login) error {
		_, err := h.Relations.Add(ctx, caller, other)
		switch {
		case err != nil:
			return err
		case r.Params.Word("notify") == "" || caller == other:
			return nil
		case isSet(r, "notify"):
			return h.Relations.Ring(ctx, caller, other)
		}
		return h.Relations.Silence(ctx, caller, other)
	})(w, r)
}

func (h *handler) removeFollower(ctx context.Context, caller, other blog.Login) error {
	return h.Relations.RemoveFollower(ctx, blog.User{Login: caller}, caller, other)
}

func (h *handler) mute(w http.ResponseWriter, r *route.Request) error {
	if strings.Trim(r.Params.Word("duration"), "0") != "" {
		return invalid("a mute on this site lasts until you undo it; choose no time limit")
	}
	return h.relate(h.Relations.Mute)(w, r)
}
