package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// Summary is what an import did or, in a dry run, would do.
type Summary struct {
	ID                          blog.ID
	DryRun, Undo                bool
	Posted, Deleted, Subscribed int
	// Originals counts, among the Skipped, the earlier posts that have now got theirs.
	Originals int
	// Skipped and Failed are in the order of the sources.
	Skipped, Failed []Note
	// InDoubt counts, among the Posted, those that are for their author alone since they may be private.
	InDoubt map[layout.Doubt]int
	// Total counts the items, and NotReached those that are left.
	Total, NotReached int
}

// Note names something that was left out, and says why.
type Note struct {
	Name, Reason string
	// kind is the reason without its particulars.
	kind  string
	place int
}

// Kind counts what was skipped for one reason.
type Kind struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// FoundNothing reports whether something failed, and nothing was posted now or before.
func (s *Summary) FoundNothing() bool {
	return s.Posted == 0 && len(s.Failed) > 0 && !slices.ContainsFunc(s.Skipped, func(note Note) bool {
		return note.kind == string(skipPosted) || note.kind == string(skipDeleted)
	})
}

// SkippedByKind has the commonest first.
func (s *Summary) SkippedByKind() []Kind {
	counts := map[string]int{}
	for _, note := range s.Skipped {
		counts[cmp.Or(note.kind, note.Reason)]++
	}
	return commonestFirst(counts)
}

// InDoubtByKind has the commonest first.
func (s *Summary) InDoubtByKind() []Kind { return commonestFirst(s.InDoubt) }

func commonestFirst[Reason ~string](counts map[Reason]int) (kinds []Kind) {
	for reason, count := range counts {
		kinds = append(kinds, Kind{string(reason), count})
	}
	slices.SortFunc(kinds, func(a, b Kind) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Reason, b.Reason)) })
	return kinds
}

func (s *Summary) recordDoubt(j *job) {
	if j.err != nil || j.doubt == "" {
		return
	}
	if s.InDoubt == nil {
		s.InDoubt = map[layout.Doubt]int{}
	}
	s.InDoubt[j.doubt]++
}

func (s *Summary) record(place int, name string, outcome error) {
	notes := &s.Failed
	kind, skipped := errors.AsType[skip](outcome)
	switch {
	case outcome == nil && s.Undo:
		s.Deleted++
		return
	case outcome == nil:
		s.Posted++
		return
	case s.Undo && wasNeverPosted(outcome):
		return
	case skipped:
		notes = &s.Skipped
	}
	// Items finish nearly in order, so this moves few.
	at, _ := slices.BinarySearchFunc(*notes, place+1, func(note Note, place int) int { return cmp.Compare(note.place, place) })
	*notes = slices.Insert(*notes, at, Note{Name: name, Reason: reason(outcome), kind: string(kind), place: place})
}

// String has a line for each note, with the failures last, and then the totals by kind and in all.
func (s *Summary) String() string {
	var text strings.Builder
	for _, note := range s.Skipped {
		fmt.Fprintf(&text, "skipped %s: %s\n", printable(note.Name), printable(note.Reason))
	}
	for _, note := range s.Failed {
		fmt.Fprintf(&text, "failed  %s: %s\n", printable(note.Name), printable(note.Reason))
	}
	if len(s.Skipped) > 1 {
		text.WriteString("Skipped, by kind:\n")
		for _, kind := range s.SkippedByKind() {
			fmt.Fprintf(&text, "%7d  %s\n", kind.Count, kind.Reason)
		}
	}
	if len(s.InDoubt) > 0 {
		text.WriteString("Posted with visibility me, for their author alone, since they may be private:\n")
		for _, kind := range s.InDoubtByKind() {
			fmt.Fprintf(&text, "%7d  %s\n", kind.Count, kind.Reason)
		}
		text.WriteString("The author can look through them and publish them on the site, under Settings, Import.\n")
	}
	if s.DryRun {
		text.WriteString("Dry run: nothing is changed.\n")
	}
	if s.Undo {
		fmt.Fprintf(&text, "%d deleted", s.Deleted)
	} else {
		fmt.Fprintf(&text, "%d posted", s.Posted)
	}
	fmt.Fprintf(&text, ", %d skipped, %d failed", len(s.Skipped), len(s.Failed))
	if s.NotReached > 0 {
		fmt.Fprintf(&text, ", %d not reached", s.NotReached)
	}
	if s.Originals > 0 {
		fmt.Fprintf(&text, ", %d given their originals", s.Originals)
	}
	if s.Subscribed > 0 {
		fmt.Fprintf(&text, ", %d subscribed to", s.Subscribed)
	}
	return text.String() + ".\n"
}

// reason leaves out a decoder's inner error, and a path that the note already names.
func reason(err error) string {
	if code := blog.CodeOf(err); code == blog.DamagedImage || code == blog.UnsupportedFormat || code == blog.TooLarge {
		return blog.MessageOf(err)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err.Error()
	}
	return err.Error()
}

// printable quotes a text that could command a terminal, forge a line or reorder one.
func printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isControl) {
		return text
	}
	return strconv.Quote(text)
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
