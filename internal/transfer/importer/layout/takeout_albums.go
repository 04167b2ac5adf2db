package layout

import (
	"cmp"
	"encoding/json"
	"slices"
)

// albumTitle reads an album's own file, in today's form or the older one. It returns "" for any other.
func albumTitle(file *File) string {
	var fields struct {
		Title     string
		AlbumData struct{ Title string }
	}
	text, err := file.Read(maxSidecarBytes)
	if err != nil {
		return ""
	}
	if err := json.Unmarshal(text, &fields); err != nil {
		return ""
	}
	return cmp.Or(fields.Title, fields.AlbumData.Title)
}

// fileInAlbums tells each photo that is posted of the albums that have it, a copy of it, or what it was edited from.
func fileInAlbums(photos []*photo) {
	titles := map[identity][]string{}
	for _, p := range photos {
		// Older archives give each year's folder a title too.
		if p.folder.title == "" || knownYearName.MatchString(p.folder.name) {
			continue
		}
		if p.sidecar == nil || p.sidecar.at.IsZero() {
			p.albums = []string{p.folder.title}
		} else if same := p.sidecar.identity(); !slices.Contains(titles[same], p.folder.title) {
			titles[same] = append(titles[same], p.folder.title)
		}
	}
	for _, p := range photos {
		if p.albums == nil && p.sidecar != nil {
			p.albums = titles[p.sidecar.identity()]
		}
	}
}
