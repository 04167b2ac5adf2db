package importer

import (
	"cmp"
	"context"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// addUnarranged holds a file's place among the items. What it is may depend on a later source.
func (l *listing) addUnarranged(ctx context.Context, tree int, path string, found file) {
	l.unarranged = append(l.unarranged, &layout.File{
		ID: len(l.items), Source: tree, Path: path, Size: found.size,
		Read: func(maxBytes int) ([]byte, error) { return l.readRecord(ctx, found, maxBytes) },
	})
	l.add(item{unarranged: &found})
}

// readRecord reads a list or a sidecar. What those say stays in memory, so it has a bound.
func (l *listing) readRecord(ctx context.Context, found file, maxBytes int) ([]byte, error) {
	if err := cmp.Or(ctx.Err(), l.room.check(), found.verdict); err != nil {
		return nil, err
	}
	opened, err := found.open(ctx)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	text, err := readText(opened, maxBytes)
	l.room.textBytes -= int64(len(text))
	return text, err
}

// arrange turns the files into posts. Each takes the place of its first file,
// so that an archive is read from its start to its end.
func (l *listing) arrange(ctx context.Context) error {
	entries := layout.Arrange(l.unarranged)
	if l.config.Undo {
		entries = everyPost(l.unarranged, entries)
	}
	byPlace := map[int][]layout.Entry{}
	for _, entry := range entries {
		byPlace[entry.Files[0].ID] = append(byPlace[entry.Files[0].ID], entry)
	}
	items := make([]item, 0, len(l.items))
	for place, listed := range l.items {
		if listed.unarranged == nil {
			items = append(items, listed)
		}
		for _, entry := range byPlace[place] {
			items = append(items, l.itemOf(entry))
		}
	}
	l.items, l.unarranged = items, nil
	breakTies(l.items)
	return cmp.Or(ctx.Err(), l.room.check())
}

func (l *listing) itemOf(entry layout.Entry) item {
	first := l.items[entry.Files[0].ID].unarranged
	found := item{name: first.name, path: first.path, at: entry.At, hint: entry.Hint, verdict: entry.Err}
	switch {
	case found.verdict != nil:
		return found
	case namedAsRaw(first.name):
		return item{name: first.name, verdict: skipRaw}
	case first.verdict != nil && layout.IsVideo(first.name):
		return item{name: first.name, verdict: layout.SkipVideo}
	}
	found.mayBeStray = len(entry.Files) == 1 && !namedAsPicture(first.name)
	found.caption, found.captionIsCut = fitCaption(entry.Caption)
	for _, each := range entry.Files {
		picture := l.items[each.ID].unarranged
		if picture.verdict != nil {
			return item{name: picture.name, verdict: picture.verdict}
		}
		found.pictures = append(found.pictures, picture.reserve())
	}
	return found
}

// fitCaption saves a picture from being refused for a text that its owner cannot mend.
func fitCaption(caption string) (fitted string, isCut bool) {
	caption = strings.ReplaceAll(caption, "\x00", "")
	if utf8.RuneCountInString(caption) <= blog.MaxCaptionLength {
		return caption, false
	}
	return string([]rune(caption)[:blog.MaxCaptionLength-1]) + "…", true
}
