package layout

import (
	"regexp"
	"strconv"
)

var (
	takeoutPart = regexp.MustCompile(`(?:^|/)takeout-\d{8}T\d{6}Z(?:-\d+)?-(\d{3})\D`)
	looseName   = regexp.MustCompile(`-(\d{3})\.\w+$`)
)

// IsLooseVideo reports whether a name is such as Takeout gives a video that
// is too large for a part. It comes by itself, and takes a part's number.
func IsLooseVideo(name string) bool { return IsVideo(name) && looseName.MatchString(name) }

// parts is what the names of the sources say about a Takeout.
type parts struct {
	// missing counts the numbers that are skipped.
	missing, looseVideos int
	lacksFirst           bool
}

// countParts is given all the files, and those that are in no Takeout's folder.
func countParts(files, outside []*File) (p parts) {
	numbers, highest := map[int]bool{}, 0
	add := func(digits string) {
		number, _ := strconv.Atoi(digits) // It is three digits.
		numbers[number], highest = true, max(highest, number)
	}
	for _, file := range files {
		if match := takeoutPart.FindStringSubmatch(file.Path); match != nil {
			add(match[1])
		}
	}
	isNumbered := len(numbers) > 0
	for _, file := range outside {
		if IsLooseVideo(file.Path) {
			p.looseVideos++
			add(looseName.FindStringSubmatch(file.Path)[1])
		}
	}
	if isNumbered {
		p.missing, p.lacksFirst = max(0, highest-len(numbers)), !numbers[1]
	}
	return p
}

// seemsPartial reports whether anything shows that a part is missing. The
// numbers alone cannot, as nothing says which is the last.
func (t *takeout) seemsPartial(photos []*photo) bool {
	absentVideos := -t.parts.looseVideos
	for _, f := range t.folders {
		for _, s := range f.sidecars {
			switch {
			case s.paired || s.at.IsZero():
			case IsVideo(s.title):
				absentVideos++
			default:
				return true
			}
		}
	}
	// A video that came loose and was not given accounts for one number.
	if t.parts.lacksFirst || t.parts.missing != max(0, absentVideos) {
		return true
	}
	var with, without int
	for _, p := range photos {
		switch {
		case p.sidecar != nil:
			with++
		case p.lacksOriginal:
			return true
		case p.verdict == nil:
			without++
		}
	}
	// Takeout writes a sidecar for nearly every photo.
	return t.isInTakeout && without > with
}
