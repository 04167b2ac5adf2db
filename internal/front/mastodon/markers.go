package mastodon

import (
	"net/http"
	"slices"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/marker"
)

func (h *handler) markerRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: v1 + "/markers", Access: actor, Class: read, Scope: "read:statuses", Handle: h.getMarkers},
		// Apps save their place as people scroll, so this counts as reading.
		{Method: "POST", Path: v1 + "/markers", Access: actor, Class: read, Scope: "write:statuses", Handle: h.setMarkers},
	}
}

var markedTimelines = []string{marker.Home, marker.Notifications}

func markerJSON(m blog.Marker) object {
	return object{"last_read_id": m.LastRead, "version": m.Version, "updated_at": timestamp(m.UpdatedAt)}
}

func (h *handler) getMarkers(w http.ResponseWriter, r *route.Request) error {
	markers, err := h.Markers.Of(r.Context(), r.Caller.Login)
	if err != nil {
		return err
	}
	// What was read on the web site is read in the apps too.
	through, err := h.Notifications.ReadThrough(r.Context(), r.Caller)
	if err != nil {
		return err
	}
	if saved := markers[marker.Notifications]; !through.IsZero() && spellID(through) > boundOf(saved.LastRead, idDigits) {
		markers[marker.Notifications] = blog.Marker{LastRead: spellID(through), Version: saved.Version, UpdatedAt: through.Time()}
	}
	found := object{}
	for _, timeline := range listParam(r, "timeline") {
		if saved, ok := markers[timeline]; ok && slices.Contains(markedTimelines, timeline) {
			found[timeline] = markerJSON(saved)
		}
	}
	return writeJSON(w, found)
}

func (h *handler) setMarkers(w http.ResponseWriter, r *route.Request) error {
	moved := object{}
	for _, timeline := range markedTimelines {
		lastRead := r.Params.Word(timeline + "[last_read_id]")
		if lastRead == "" {
			continue
		}
		saved, err := h.Markers.Set(r.Context(), r.Caller.Login, timeline, lastRead)
		if err != nil {
			return err
		}
		if id, ok := parseID(lastRead); ok && timeline == marker.Notifications {
			if err := h.Notifications.MarkRead(r.Context(), r.Caller, id); err != nil {
				return err
			}
		}
		moved[timeline] = markerJSON(saved)
	}
	return writeJSON(w, moved)
}
