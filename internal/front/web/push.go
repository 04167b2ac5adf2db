package web

import (
	"cmp"
	_ "embed"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/push"
)

const workerPath = "/app/worker.js"

//go:embed worker/worker.js
var worker []byte

func (h *handler) pushRoutes() []route.Route {
	return []route.Route{
		{Method: "POST", Path: settingsPath + "/push", Access: actor, Class: ratelimit.React, Handle: h.subscribeToPush},
		{Method: "POST", Path: settingsPath + "/push/end", Access: actor, Class: ratelimit.React, Handle: h.endPush},
		{Method: "POST", Path: settingsPath + "/push/whose", Access: actor, Class: write, Handle: h.setOnlyChosen},
	}
}

// serveWorker is no asset, since a browser knows a service worker by its address.
func serveWorker(w http.ResponseWriter, _ *route.Request) error {
	w.Header().Set("Content-Type", assetTypes[".js"])
	w.Header().Set("Service-Worker-Allowed", "/")
	_, _ = w.Write(worker) // It fails only if the client has left.
	return nil
}

// pushing is how the caller's browsers stand to pushes.
type pushing struct {
	Key string
	// Endpoints has those that the site sends to for this session, separated by spaces. Only the browser knows which is its own.
	Endpoints string
}

// Push is for the settings, and for the home page's offer.
func (f frame) Push() (pushing, error) {
	key, err := f.h.Push.Key(f.r.Context())
	if err != nil {
		return pushing{}, err
	}
	devices, err := f.h.Push.Devices(f.r.Context(), f.r.Caller.Login)
	var endpoints []string
	for _, device := range devices {
		if device.ID == deviceOf(f.r, device.Endpoint).Hash {
			endpoints = append(endpoints, device.Endpoint)
		}
	}
	return pushing{Key: key.Public, Endpoints: strings.Join(endpoints, " ")}, err
}

func deviceOf(r *route.Request, endpoint string) blog.TokenID {
	return push.DeviceID(r.Caller.Login, cmp.Or(r.Token, endpoint))
}

func (h *handler) subscribeToPush(w http.ResponseWriter, r *route.Request) error {
	device := blog.Device{
		Login: r.Caller.Login, Kind: blog.BrowserDevice, Types: push.AllTypes, Policy: blog.PushAll, Origin: r.Origin(), Language: h.LanguageOf(r).Code,
		Endpoint: r.Params.Word("endpoint"), PublicKey: r.Params.Word("p256dh"), Secret: r.Params.Word("auth"),
	}
	if device.ID = deviceOf(r, device.Endpoint).Hash; h.Gateway {
		device.Kind = blog.GatewayDevice
	}
	if err := h.Push.Put(r.Context(), device); err != nil {
		return h.refusedSetting(r, err)
	}
	return showAt(w, settingsPath, "push", "push-on")
}

func (h *handler) endPush(w http.ResponseWriter, r *route.Request) error {
	if err := h.Push.Delete(r.Context(), deviceOf(r, r.Params.Word("endpoint"))); err != nil {
		return err
	}
	return showAt(w, settingsPath, "push", "push-off")
}

func (h *handler) setOnlyChosen(w http.ResponseWriter, r *route.Request) error {
	edit := account.ProfileEdit{OnlyChosen: new(r.Params.Word("everyone") == "")}
	if _, err := h.Accounts.EditProfile(r.Context(), r.Caller, r.Caller.Login, edit); err != nil {
		return h.refusedSetting(r, err)
	}
	return confirmAt(w, settingsPath, "saved")
}

// PushOf returns what the service worker is sent.
func PushOf(m push.Message) any {
	path := notice{Seen: m.Seen}.Path(&person{blog.User{Login: m.To}})
	return map[string]string{"title": m.Title(), "body": m.Body(), "tag": m.Topic(), "path": path, "lang": m.Language.Code, "icon": assetPath("icon-192.png")}
}
