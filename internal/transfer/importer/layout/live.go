package layout

import (
	"errors"
	"slices"
	"time"
)

// stillOf finds the still that a Live Photo's clip belongs to, among stills by their stems. A.MOV has A.HEIC, and A.MP has A.MP.jpg.
func stillOf[T any](name string, byStem func(stem string) (T, bool)) (still T, found bool) {
	if !HasExtension(name, ".mov", ".mp4", ".mp", ".mv") {
		return still, false
	}
	if still, found = byStem(name); found {
		return still, true
	}
	return byStem(withoutExtension(name))
}

func mayBeLive(name string) bool { return HasExtension(name, ".heic", ".heif", ".jpg", ".jpeg") }

// areApart tells namesakes from a pair, if both have a date.
func areApart(a, b time.Time) bool { return !a.IsZero() && !b.IsZero() && a.Sub(b).Abs() > time.Minute }

// joinLivePhotos makes one entry of each still and its clip. A clip shows what its still does, and so is withheld with it.
func joinLivePhotos(entries []Entry) (joined []Entry) {
	stills := map[place]*Entry{}
	for i, entry := range entries {
		if file := entry.Files[0]; mayBeLive(file.Path) {
			stills[place{file.Source, fold(withoutExtension(file.Path))}] = &entries[i]
		}
	}
	isJoined := map[int]bool{}
	for i, entry := range entries {
		file := entry.Files[0]
		still, found := stillOf(fold(file.Path), func(stem string) (*Entry, bool) {
			still, found := stills[place{file.Source, stem}]
			return still, found
		})
		switch {
		case !found || areApart(still.At, entry.At) || entry.Err != nil && !errors.Is(entry.Err, skipNoRow):
		case still.Err != nil:
			entries[i].Err = still.Err
		case still.Motion == nil:
			still.Motion, isJoined[i] = file, true
		}
	}
	for i, entry := range entries {
		if !isJoined[i] {
			joined = append(joined, entry)
		}
	}
	return joined
}

// joinLivePhotos takes each Live Photo's clip out of the folder's photos, and gives it to its still.
func (f *folder) joinLivePhotos(byStem map[string]*photo) {
	f.photos = slices.DeleteFunc(f.photos, func(p *photo) bool {
		still, found := stillOf(p.name, func(stem string) (*photo, bool) { return byStem[stem], byStem[stem] != nil })
		if !found || !mayBeLive(still.name) || still.motion != nil {
			return false
		}
		if own := p.sidecar; own != nil && own != still.sidecar && (own.withheld != nil || still.sidecar != nil && areApart(own.at, still.sidecar.at)) {
			return false
		}
		still.motion = p.File
		return true
	})
}
