package importer

import (
	"cmp"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/transfer/importer/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// addUnarranged holds a file's place among the items. What it is may depend on a later source.
func (l *listing) addUnarranged(ctx context.Context, tree int, path string, found file) {
	l.unarranged = append(l.unarranged, &layout.File{
		ID: len(l.items), Source: tree, Path: path, Size: found.size,
		Read: func(maxBytes int) ([]byte, error) { return l.readRecord(ctx, found, maxBytes) },
		Open: func() (io.ReadCloser, error) { return l.openRecord(ctx, found) },
	})
	l.add(item{unarranged: &found})
}

func (l *listing) openRecord(ctx context.Context, found file) (io.ReadCloser, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := l.room.check(); err != nil {
		return nil, err
	}
	if found.verdict != nil {
		return nil, found.verdict
	}
	opened, err := found.open(ctx)
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{table.Decode(opened), opened}, nil
}

// readRecord reads a list or a sidecar. What those say stays in memory, so it has a bound.
func (l *listing) readRecord(ctx context.Context, found file, maxBytes int) ([]byte, error) {
	opened, err := l.openRecord(ctx, found)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	text, err := readAtMost(opened, maxBytes)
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
			if entry.Err == nil {
				items = append(items, l.itemOf(entry))
			} else if found, isNeeded := l.withheldItem(entry); isNeeded {
				items = append(items, found)
			}
		}
	}
	l.items, l.unarranged = items, nil
	breakTies(l.items)
	return cmp.Or(ctx.Err(), l.room.check())
}

func (l *listing) itemOf(entry layout.Entry) item {
	first := l.items[entry.Files[0].ID].unarranged
	found := item{name: first.name, path: first.path, at: entry.At, hint: entry.Hint, visibility: entry.Visibility, cover: entry.Cover, doubt: entry.Doubt, albums: entry.Albums}
	if namedAsRaw(first.name) {
		return item{name: first.name, verdict: skipRaw}
	}
	found.mayBeStray = len(entry.Files) == 1 && !namedAsPicture(first.name)
	found.setTexts(entry.Caption, entry.Alts...)
	if entry.Omitted != "" {
		found.omitted = append(found.omitted, entry.Omitted)
	}
	for _, each := range entry.Files {
		picture := l.items[each.ID].unarranged
		if picture.verdict != nil {
			return item{name: picture.name, verdict: picture.verdict}
		}
		found.pictures, found.names = append(found.pictures, picture.reserve()), append(found.names, picture.name)
	}
	if entry.Motion != nil {
		if motion := l.items[entry.Motion.ID].unarranged; motion.verdict == nil {
			found.motions, found.names = map[int]opener{0: motion.reserve()}, append(found.names, motion.name)
		} else {
			found.omitted = append(found.omitted, skipBadMotion)
		}
	}
	return found
}

// setTexts saves a picture from being refused for a text that its owner cannot mend.
func (i *item) setTexts(caption string, alts ...string) {
	fit := func(text string, maxLength int, ifCut skip) string {
		text = strings.ReplaceAll(text, "\x00", "")
		if utf8.RuneCountInString(text) <= maxLength {
			return text
		}
		i.omitted = append(i.omitted, ifCut)
		return string([]rune(text)[:maxLength-1]) + "…"
	}
	i.caption = fit(caption, blog.MaxCaptionLength, skipCaptionEnd)
	i.cover.Warning = fit(i.cover.Warning, blog.MaxWarningLength, skipCoverEnd)
	for _, alt := range alts {
		i.alts = append(i.alts, fit(alt, blog.MaxAltLength, skipAltEnd))
	}
}
