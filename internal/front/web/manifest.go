package web

import (
	"encoding/json"
	"net/http"

	"github.com/img2web/img2web/internal/front/route"
)

// paperColour is the style sheet's --paper, which a phone shows while the site starts.
const paperColour = "#faf8f5"

type manifestIcon struct {
	Src     string `json:"src"`
	Sizes   string `json:"sizes"`
	Type    string `json:"type"`
	Purpose string `json:"purpose"`
}

// manifest lets a phone install the site. It is no asset, since the site's name may change while they do not.
func (h *handler) manifest(w http.ResponseWriter, _ *route.Request) error {
	w.Header().Set("Content-Type", "application/manifest+json")
	return json.NewEncoder(w).Encode(map[string]any{
		"name":             h.SiteName,
		"id":               "/",
		"start_url":        "/",
		"scope":            "/",
		"display":          "standalone",
		"background_color": paperColour,
		"theme_color":      paperColour,
		"icons": []manifestIcon{
			{assetPath("icon-192.png"), "192x192", "image/png", "any"},
			{assetPath("icon-512.png"), "512x512", "image/png", "any"},
			{assetPath("icon-512.png"), "512x512", "image/png", "maskable"},
		},
	})
}
