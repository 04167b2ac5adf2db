package web

import (
	"encoding/hex"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/words"
)

func (h *handler) appRoutes() []route.Route {
	if h.NoApps {
		return nil
	}
	return []route.Route{
		{Method: "GET", Path: route.ConsentPath, Access: actor, Class: read, Handle: h.show(h.consentPage)},
		{Method: "GET", Path: route.ConsentPath + "/", Access: actor, Class: read, Handle: h.show(h.consentPage)},
		{Method: "POST", Path: route.ConsentPath, Access: actor, Class: write, Handle: h.decide},
		{Method: "POST", Path: settingsPath + "/disconnect", Access: actor, Class: ratelimit.React, Handle: h.disconnect},
	}
}

// connectedApps is the section of the settings on apps.
type connectedApps struct {
	// Server is what to type into an app.
	Server      string
	Connections []connection
}

type connection struct{ blog.Grant }

// ID is the token's hash, from which the token cannot be had.
func (c connection) ID() string { return hex.EncodeToString(c.Hash[:]) }

func (c connection) Permissions() []words.Text { return permissionsOf(c.Scopes) }

// Apps is nil on a site that takes none.
func (s settings) Apps() (*connectedApps, error) {
	if s.h.NoApps {
		return nil, nil
	}
	grants, err := s.h.OAuth.Connections(s.r.Context(), s.r.Caller)
	apps := &connectedApps{Server: strings.TrimPrefix(s.r.Origin(), "https://")}
	for _, grant := range grants {
		apps.Connections = append(apps.Connections, connection{grant})
	}
	return apps, err
}

func (h *handler) disconnect(w http.ResponseWriter, r *route.Request) error {
	hash, err := hex.DecodeString(r.Params.Word("app"))
	if err != nil || len(hash) != len(blog.TokenHash{}) {
		return h.refusedSetting(r, blog.Errorf(blog.InvalidParameter, "the form names no app; reload the page and try again"))
	}
	if err := h.OAuth.Disconnect(r.Context(), r.Caller.Login, blog.TokenHash(hash)); err != nil {
		return err
	}
	return confirmAt(w, settingsPath, "disconnected")
}
