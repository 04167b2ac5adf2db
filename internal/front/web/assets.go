package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"

	"github.com/gorilla/mux"

	"github.com/img2web/img2web/internal/front/route"
)

//go:embed assets
var assetFiles embed.FS

// The system's own table of types is not asked: on some it calls scripts plain text.
var assetTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".png": "image/png",
	".svg": "image/svg+xml",
}

// styleSheet is all the CSS files, in the order of their names.
const styleSheet = "site.css"

// The version is one for all the assets, and a folder in their URL, so that scripts can import each other.
var assets, assetVersion = readAssets()

func readAssets() (byName map[string][]byte, version string) {
	byName, hash := map[string][]byte{}, sha256.New()
	files, _ := fs.Glob(assetFiles, "assets/*") // Neither this nor reading an embedded file can fail.
	for _, file := range files {
		data, _ := assetFiles.ReadFile(file)
		if name := path.Base(file); path.Ext(name) == ".css" {
			byName[styleSheet] = append(byName[styleSheet], data...)
		} else {
			byName[name] = data
		}
		hash.Write(data)
	}
	return byName, hex.EncodeToString(hash.Sum(nil)[:6])
}

func assetPath(name string) string { return "/app/assets/" + assetVersion + "/" + name }

// asset answers for any version, since during an upgrade a page may come from
// another release's instance, but lets only its own be kept.
func (h *handler) asset(w http.ResponseWriter, r *route.Request) error {
	wanted := mux.Vars(r.Request)
	data, found := assets[wanted["name"]]
	if !found {
		return errNoSuchPage
	}
	if wanted["version"] == assetVersion {
		scope := "public"
		if h.MembersOnly {
			scope = "private"
		}
		w.Header().Set("Cache-Control", scope+", max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", assetTypes[path.Ext(wanted["name"])])
	_, _ = w.Write(data) // It fails only if the client has left.
	return nil
}
