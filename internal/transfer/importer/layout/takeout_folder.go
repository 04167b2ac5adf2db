package layout

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// cutLength is where Takeout cuts a sidecar's name, before it adds a number and ".json".
// It counts characters, so a name that was cut has at least so many bytes.
const cutLength = 46

// maxNamesakes bounds the sidecars that are compared for one picture.
const maxNamesakes = 100

// sidecarSuffix comes before ".json", and is cut wherever the name grows too long.
const sidecarSuffix = ".supplemental-metadata"

// editSuffixes mark the edited copy of a photo.
var editSuffixes = []string{
	"edited", "bearbeitet", "modifié", "modificato", "ha editado", "editado", "editat", "bewerkt", "edytowane", "編集済み", //nolint:misspell // Not all are English.
}

// creationSuffixes mark what Google made from a photo, which does not take its place.
var creationSuffixes = []string{"", "effects", "animation", "collage", "mix", "motion", "pano", "smile", "color pop"}

// folder is a year, an album, or one of the folders that Google keeps for itself.
type folder struct {
	name     string
	photos   []*photo
	sidecars []*sidecar
	// isAlbum is set by a JSON file that is no sidecar.
	isAlbum bool
	// title is what that file calls the album, if anything.
	title string

	// byName finds sidecars by the name of their picture, and byStart by a name that was cut.
	byName  map[numbered][]*sidecar
	byStart map[string][]*sidecar
}

// numbered is a folded name, and the "(1)" that was in it.
type numbered struct{ name, number string }

var trailingNumber = regexp.MustCompile(`\(\d+\)$`)

func splitNumber(stem string) numbered {
	number := trailingNumber.FindString(stem)
	return numbered{strings.TrimSuffix(stem, number), number}
}

func (f *folder) add(file *File) {
	name := fold(path.Base(file.Path))
	if !isRecord(name) {
		f.photos = append(f.photos, &photo{File: file, name: name, folder: f})
	} else if HasExtension(name, ".json") {
		if s := readSidecar(file); s != nil {
			f.sidecars = append(f.sidecars, s)
		} else {
			f.isAlbum, f.title = true, cmp.Or(f.title, albumTitle(file))
		}
	}
}

func (f *folder) indexSidecars() {
	f.byName, f.byStart = map[numbered][]*sidecar{}, map[string][]*sidecar{}
	for _, s := range f.sidecars {
		key := splitNumber(withoutExtension(fold(path.Base(s.file.Path))))
		s.number = key.number
		if len(key.name) >= cutLength {
			f.byStart[key.name] = append(f.byStart[key.name], s)
		}
		if suffix := path.Ext(key.name); strings.HasPrefix(sidecarSuffix, suffix) || suffix == ".metadata" {
			key.name = withoutExtension(key.name)
		}
		f.byName[key] = append(f.byName[key], s)
	}
}

// pair gives each picture and video its sidecar, and each edit its original.
func (f *folder) pair() []*photo {
	f.indexSidecars()
	byStem := map[string]*photo{}
	for _, p := range f.photos {
		if stem := withoutExtension(p.name); !IsVideo(p.name) {
			byStem[stem] = cmp.Or(byStem[stem], p)
		}
	}
	for _, p := range f.photos {
		if p.sidecar = p.choose(f.named(p.name)); p.sidecar != nil {
			continue
		}
		stem, suffix, isEdit := derivedFrom(withoutExtension(p.name))
		if original := byStem[stem]; original != nil && stem != "" && !IsVideo(p.name) {
			p.original, p.isEdit = original, isEdit
			p.hasUnknownSuffix = !isEdit && !slices.Contains(creationSuffixes, suffix)
		} else if isEdit {
			p.sidecar = p.choose(f.named(stem + path.Ext(p.name)))
		}
		if p.sidecar == nil && p.original == nil {
			p.sidecar = p.choose(f.startingAs(p.name))
		}
	}
	for _, p := range f.photos {
		if p.original != nil {
			p.sidecar = p.first().sidecar
		}
	}
	f.joinLivePhotos(byStem)
	return f.photos
}

// named returns the sidecars that are named for a picture, with or without its extension.
func (f *folder) named(name string) []*sidecar {
	stem, extension := withoutExtension(name), path.Ext(name)
	split := splitNumber(stem)
	for _, key := range []numbered{{name, ""}, {split.name + extension, split.number}, {stem, ""}, split} {
		if found := f.byName[key]; found != nil {
			return found
		}
	}
	return nil
}

// startingAs returns the sidecars whose name is the start of a picture's long one.
func (f *folder) startingAs(name string) []*sidecar {
	split := splitNumber(withoutExtension(name))
	whole := split.name + path.Ext(name)
	for end := min(len(whole), 4*cutLength); end >= cutLength; end-- {
		found := f.byStart[whole[:end]]
		if found == nil {
			continue
		}
		// Names that differ only past the cut get numbered sidecars, and their titles tell them apart.
		found = preferring(found[:min(len(found), maxNamesakes)], func(s *sidecar) bool { return strings.HasPrefix(s.title, split.name) })
		return preferring(found, func(s *sidecar) bool { return s.number == split.number })
	}
	return nil
}

// choose settles between sidecars that differ only in case, or that come from
// different archives. If several remain, one that withholds the photo wins.
func (p *photo) choose(found []*sidecar) *sidecar {
	if len(found) == 0 {
		return nil
	}
	found = found[:min(len(found), maxNamesakes)]
	spelling := norm.NFC.String(path.Base(p.Path))
	found = preferring(found, func(s *sidecar) bool { return strings.HasPrefix(norm.NFC.String(path.Base(s.file.Path)), spelling) })
	found = preferring(found, func(s *sidecar) bool { return s.file.Source == p.Source })
	return preferring(found, func(s *sidecar) bool { return s.withheld != nil })[0]
}

// preferring keeps the sidecars that pass a test, or all if none does.
func preferring(all []*sidecar, test func(*sidecar) bool) []*sidecar {
	if len(all) == 1 || !slices.ContainsFunc(all, test) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(s *sidecar) bool { return !test(s) })
}

var derivedName = regexp.MustCompile(`^(.+)-([\pL\pM ]*)(\(\d+\))?$`)

// derivedFrom returns the stem of the photo that one such as "a-edited(1)" or
// "a-effects" would be made from, the suffix, and whether that is known to mark an edit.
func derivedFrom(stem string) (original, suffix string, isEdit bool) {
	match := derivedName.FindStringSubmatch(stem)
	if match == nil {
		return "", "", false
	}
	wasCut := len(stem) >= cutLength
	return match[1] + match[3], match[2], slices.ContainsFunc(editSuffixes, func(known string) bool {
		return known == match[2] || wasCut && strings.HasPrefix(known, match[2])
	})
}
