package layout

import (
	"path"
	"regexp"
	"strings"
)

const skipOtherProduct Skip = "from another Google product than Photos"

var (
	// takeoutFolder gives the product and the path within it. Unpacking several parts
	// numbers their folders, and people keep those in a Takeout folder of their own.
	takeoutFolder = regexp.MustCompile(`^(?:.*/)?Takeout(?:[ _-]?\(?\d+\)?)?/([^/]+)/(.+)`)
	// driveFolder may hold anything, even an older Takeout.
	driveFolder = regexp.MustCompile(`(?:^|/)Takeout[^/]*/(?:Google )?Drive/`)
	// photosFolder is for an archive whose top folder was left behind.
	photosFolder = regexp.MustCompile(`(?:^|/)(Google\p{Zs}(?:Photos|Fotos?|Фото))/(.+)`)
)

var looseName = regexp.MustCompile(`-\d{3}\.\w+$`)

// IsLooseVideo reports whether a name is such as Takeout gives a video that
// is too large for a part. It comes by itself, and takes a part's number.
func IsLooseVideo(name string) bool { return IsVideo(name) && looseName.MatchString(name) }

// takeout is the folders of Google Photos, each put together from all the parts.
type takeout struct {
	folders []*folder
	byPath  map[place]*folder
	others  []*File
	// isInTakeout is set unless the folders were taken out of their Takeout.
	isInTakeout bool
}

func (t *takeout) add(at place, file *File) {
	if t.byPath == nil {
		t.byPath = map[place]*folder{}
	}
	if t.byPath[at] == nil {
		t.byPath[at] = &folder{name: fold(path.Base(at.path))}
		t.folders = append(t.folders, t.byPath[at])
	}
	t.byPath[at].add(file)
}

func findTakeout(files []*File) (archive *takeout, rest []*File) {
	archive = &takeout{}
	isPhotos := photosProducts(files)
	for _, file := range files {
		match := takeoutFolder.FindStringSubmatch(file.Path)
		archive.isInTakeout = archive.isInTakeout || match != nil
		if match == nil {
			match = photosFolder.FindStringSubmatch(file.Path)
		}
		switch {
		case match != nil && isPhotos[match[1]] && !driveFolder.MatchString(file.Path):
			archive.add(place{path: fold(path.Dir(match[2]))}, file)
		case match != nil:
			archive.others = append(archive.others, file)
		case path.Base(file.Path) != "archive_browser.html":
			rest = append(rest, file)
		}
	}
	return archive, rest
}

// photosProducts finds the names that Google Photos goes by. In a language
// that is not known, it is the Google product that has sidecars.
func photosProducts(files []*File) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		if match := photosFolder.FindStringSubmatch(file.Path); match != nil {
			names[match[1]] = true
		}
		match := takeoutFolder.FindStringSubmatch(file.Path)
		if match != nil && !names[match[1]] && strings.Contains(match[1], "Google") && strings.Count(match[2], "/") == 1 {
			names[match[1]] = isSidecar(file)
		}
	}
	return names
}

// findAlbums finds folders that were taken out of a Takeout, by their sidecars.
func findAlbums(files []*File) (albums *takeout, rest []*File) {
	albums = &takeout{}
	hasSidecars := map[place]bool{}
	for _, file := range files {
		if at := file.folder(); !hasSidecars[at] && isSidecar(file) {
			hasSidecars[at] = true
		}
	}
	for _, file := range files {
		if at := file.folder(); hasSidecars[at] {
			albums.add(at, file)
		} else {
			rest = append(rest, file)
		}
	}
	return albums, rest
}

func (t *takeout) entries() (entries []Entry) {
	for _, file := range t.others {
		if !isRecord(file.Path) {
			entries = append(entries, leftOut(file, skipOtherProduct))
		}
	}
	var photos []*photo
	for _, folder := range t.folders {
		photos = append(photos, folder.pair()...)
	}
	t.judge(photos)
	for _, p := range photos {
		entries = append(entries, p.entries()...)
	}
	return entries
}
