package mastodon

import (
	"cmp"
	"html"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/service/account"
)

const (
	software     = "img2web"
	description  = "A place to share pictures. Every post has at least one."
	nodeinfoPath = "/nodeinfo/2.0"
)

func (h *handler) instanceRoutes() []route.Route {
	return []route.Route{
		{Method: "GET", Path: v1 + "/instance", Access: anyone, Class: read, Handle: h.instanceV1},
		{Method: "GET", Path: v2 + "/instance", Access: anyone, Class: read, Handle: h.instanceV2},
		{Method: "GET", Path: v1 + "/instance/extended_description", Access: anyone, Class: read, Handle: h.extendedDescription},
		{Method: "GET", Path: v1 + "/instance/rules", Access: anyone, Class: read, Handle: h.listRules},
		{Method: "GET", Path: "/.well-known/nodeinfo", Access: anyone, Class: read, Handle: nodeinfoLinks},
		{Method: "GET", Path: nodeinfoPath, Access: anyone, Class: read, Handle: h.nodeinfo},
	}
}

func (h *handler) ownVersion() string { return cmp.Or(h.Version, "unknown") }

// version names the last Mastodon of which apps do not expect grouped notifications.
func (h *handler) version() string {
	return "4.2.0 (compatible; " + software + " " + h.ownVersion() + ")"
}

func hostOf(r *route.Request) string {
	_, host, _ := strings.Cut(r.Origin(), "://")
	return host
}

// configuration has parts for videos and polls, since some apps fail without them, or if a poll could last no time.
func (h *handler) configuration() object {
	types := []string{"image/jpeg", "image/png", "image/gif", "image/webp", "image/heic", "image/heif", "image/avif"}
	var frameRate, pixels int
	if h.Clips.IsOn() {
		types, frameRate, pixels = append(types, "video/mp4", "video/quicktime", "video/webm"), 240, 3840*2160
	}
	return object{
		"urls":     object{},
		"accounts": object{"max_featured_tags": 0, "max_pinned_statuses": 0},
		"statuses": object{"max_characters": blog.MaxCaptionLength, "max_media_attachments": blog.MaxImages, "characters_reserved_per_url": 23},
		"media_attachments": object{
			"supported_mime_types": types,
			"description_limit":    blog.MaxAltLength,
			"image_size_limit":     blog.MaxUploadBytes,
			// Apps scale larger pictures down themselves, which spares an upload that the site would scale anyway.
			"image_matrix_limit": 4096 * 4096,
			// Some apps read it into 32 bits.
			"video_size_limit":       min(h.Clips.MaxBytes(), math.MaxInt32),
			"video_frame_rate_limit": frameRate,
			"video_matrix_limit":     pixels,
		},
		"polls":       object{"max_options": 0, "max_characters_per_option": 0, "min_expiration": 300, "max_expiration": 604800},
		"translation": object{"enabled": false},
	}
}

// Both versions say that registrations are off, since people sign up on the web site and not in an app.

func (h *handler) instanceV1(w http.ResponseWriter, r *route.Request) error {
	page, err := h.About.Get(r.Context())
	if err != nil {
		return err
	}
	configuration := h.configuration()
	return writeJSON(w, object{
		"uri": hostOf(r), "title": h.SiteName, "version": h.version(), "email": page.Contact, "contact_account": nil,
		"description": aboutAsHTML(page), "short_description": summaryOf(page), "thumbnail": r.Origin() + blankHeaderPath,
		"registrations": false, "approval_required": h.Signup == account.SignupByApproval, "invites_enabled": false, "languages": []string{h.Language.Code}, "rules": rulesOf(page),
		"max_toot_chars": blog.MaxCaptionLength,
		"configuration": object{
			"statuses": configuration["statuses"], "media_attachments": configuration["media_attachments"], "polls": configuration["polls"],
		},
	})
}

func (h *handler) instanceV2(w http.ResponseWriter, r *route.Request) error {
	page, err := h.About.Get(r.Context())
	if err != nil {
		return err
	}
	key, err := h.Push.Key(r.Context())
	if err != nil {
		return err
	}
	withKey := h.configuration()
	withKey["vapid"] = object{"public_key": key.Public}
	return writeJSON(w, object{
		"domain": hostOf(r), "title": h.SiteName, "version": h.version(), "source_url": "", "contact": object{"email": page.Contact, "account": nil},
		"description": summaryOf(page), "thumbnail": object{"url": r.Origin() + blankHeaderPath},
		"registrations": object{"enabled": false, "approval_required": h.Signup == account.SignupByApproval, "message": nil}, "languages": []string{h.Language.Code}, "rules": rulesOf(page),
		"usage":         object{"users": object{"active_month": 0}},
		"configuration": withKey,
	})
}

// summaryOf is the first line of what the site says of itself.
func summaryOf(page blog.AboutPage) string {
	first, _, _ := strings.Cut(strings.TrimSpace(page.About), "\n")
	return cmp.Or(strings.TrimSpace(first), description)
}

func aboutAsHTML(page blog.AboutPage) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(cmp.Or(strings.TrimSpace(page.About), description)), "\n", "<br>") + "</p>"
}

func rulesOf(page blog.AboutPage) []object {
	rules := []object{}
	for i, rule := range page.RuleList() {
		rules = append(rules, object{"id": strconv.Itoa(i + 1), "text": rule, "hint": ""})
	}
	return rules
}

func (h *handler) extendedDescription(w http.ResponseWriter, r *route.Request) error {
	page, err := h.About.Get(r.Context())
	if err != nil {
		return err
	}
	return writeJSON(w, object{"updated_at": unknownDate, "content": aboutAsHTML(page)})
}

func (h *handler) listRules(w http.ResponseWriter, r *route.Request) error {
	page, err := h.About.Get(r.Context())
	if err != nil {
		return err
	}
	return writeJSON(w, rulesOf(page))
}

func nodeinfoLinks(w http.ResponseWriter, r *route.Request) error {
	return writeJSON(w, object{"links": []object{{"rel": "http://nodeinfo.diaspora.software/ns/schema/2.0", "href": r.Origin() + nodeinfoPath}}})
}

func (h *handler) nodeinfo(w http.ResponseWriter, _ *route.Request) error {
	protocols := []string{}
	if h.Federation != nil {
		protocols = []string{"activitypub"}
	}
	return writeJSON(w, object{
		"version": "2.0", "software": object{"name": software, "version": h.ownVersion()},
		"protocols": protocols, "services": object{"inbound": none, "outbound": none},
		"openRegistrations": h.Signup != account.SignupClosed, "usage": object{"users": object{}}, "metadata": object{"nodeName": h.SiteName},
	})
}
