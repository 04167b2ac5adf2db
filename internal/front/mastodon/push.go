package mastodon

import (
	"cmp"
	"encoding/binary"
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/service/push"
)

func (h *handler) pushRoutes() []route.Route {
	const path, react = v1 + "/push/subscription", ratelimit.React
	return []route.Route{
		{Method: "POST", Path: path, Access: actor, Class: react, Scope: blog.PushScope, Handle: h.subscribeToPush},
		{Method: "GET", Path: path, Access: actor, Class: read, Scope: blog.PushScope, Handle: h.getPush},
		{Method: "PUT", Path: path, Access: actor, Class: react, Scope: blog.PushScope, Handle: h.editPush},
		{Method: "DELETE", Path: path, Access: actor, Class: react, Scope: blog.PushScope, Handle: h.endPush},
	}
}

// alertOf is Mastodon's name for a type, or "" if it has none.
func alertOf(kind blog.NotificationType) string {
	if kind == blog.PostNotification {
		return "status"
	}
	return notificationTypes[kind]
}

// putDevice stores a device with the alerts of the request. As on Mastodon, those that it leaves out are off.
func (h *handler) putDevice(w http.ResponseWriter, r *route.Request, device blog.Device) error {
	device.Types = slices.DeleteFunc(slices.Clone(push.AllTypes), func(kind blog.NotificationType) bool {
		return alertOf(kind) == "" || !isSet(r, "data[alerts]["+alertOf(kind)+"]")
	})
	device.Policy = cmp.Or(blog.PushPolicy(r.Params.Word("data[policy]")), blog.PushPolicy(r.Params.Word("policy")), blog.PushAll)
	if err := h.Push.Put(r.Context(), device); err != nil {
		return err
	}
	return h.writeDevice(w, r, device)
}

func (h *handler) writeDevice(w http.ResponseWriter, r *route.Request, device blog.Device) error {
	key, err := h.Push.Key(r.Context())
	if err != nil {
		return err
	}
	alerts := object{"poll": false, "update": false}
	for _, kind := range push.AllTypes {
		if name := alertOf(kind); name != "" {
			alerts[name] = slices.Contains(device.Types, kind)
		}
	}
	return writeJSON(w, object{
		"id": binary.BigEndian.Uint32(device.ID[:]) >> 1, "endpoint": device.Endpoint, "standard": true, "alerts": alerts, "policy": device.Policy, "server_key": key.Public,
	})
}

func (h *handler) subscribeToPush(w http.ResponseWriter, r *route.Request) error {
	device := blog.Device{
		Login: r.Caller.Login, ID: push.DeviceID(r.Caller.Login, r.Token).Hash, Kind: blog.AppDevice, Origin: r.Origin(), Language: h.LanguageOf(r).Code,
		Endpoint: r.Params.Word("subscription[endpoint]"), PublicKey: r.Params.Word("subscription[keys][p256dh]"), Secret: r.Params.Word("subscription[keys][auth]"),
	}
	// A person's own token can do more than any app's, and is never stored.
	if r.Grant != nil {
		device.AppToken = r.Token
	}
	return h.putDevice(w, r, device)
}

func (h *handler) getPush(w http.ResponseWriter, r *route.Request) error {
	device, err := h.Push.Get(r.Context(), push.DeviceID(r.Caller.Login, r.Token))
	if err != nil {
		return err
	}
	return h.writeDevice(w, r, device)
}

func (h *handler) editPush(w http.ResponseWriter, r *route.Request) error {
	device, err := h.Push.Get(r.Context(), push.DeviceID(r.Caller.Login, r.Token))
	if err != nil {
		return err
	}
	return h.putDevice(w, r, device)
}

func (h *handler) endPush(w http.ResponseWriter, r *route.Request) error {
	return done(w, h.Push.Delete(r.Context(), push.DeviceID(r.Caller.Login, r.Token)))
}

// PushOf returns what an app is sent.
func PushOf(m push.Message) any {
	return object{
		"access_token": m.Device.AppToken, "preferred_locale": m.Language.Code, "notification_id": notificationID(m.Seen), "notification_type": alertOf(m.Type),
		"icon": m.Device.Origin + cmp.Or(m.By.AvatarPath(), blankAvatarPath), "title": m.Title(), "body": m.Body(),
	}
}
