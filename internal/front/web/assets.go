package web

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"

	"github.com/gorilla/mux"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/words"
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
var assets = sync.OnceValues(readAssets)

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
	for _, language := range words.All {
		texts, _ := json.Marshal(language.Scripts()) // They were read from YAML, and have only strings.
		name := "words-" + language.Code + ".js"
		byName[name] = fmt.Appendf(nil, "globalThis.translations = %s;\n", texts)
		hash.Write(byName[name])
	}
	return byName, hex.EncodeToString(hash.Sum(nil)[:6])
}

func assetPath(name string) string {
	_, version := assets()
	return "/app/assets/" + version + "/" + name
}

// asset answers for any version, since during an upgrade a page may come from
// another release's instance, but lets only its own be kept.
func (h *handler) asset(w http.ResponseWriter, r *route.Request) error {
	wanted := mux.Vars(r.Request)
	byName, version := assets()
	data, found := byName[wanted["name"]]
	if !found {
		return errNoSuchPage
	}
	if wanted["version"] == version {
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
