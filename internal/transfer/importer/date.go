package importer

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/transfer/importer/taken"
)

var (
	// A date before the first photograph is a camera's nonsense, and one before 1582 fits no id.
	earliestPhoto = time.Date(1826, 1, 1, 0, 0, 0, 0, time.UTC)
	// Programs that know no file time write the epoch of Unix or of zip, in any time zone.
	earliestFileTime = time.Date(1980, 1, 3, 0, 0, 0, 0, time.UTC)
)

// date returns the first believable one of the job's dates.
func (j *job) date(byEXIF, now time.Time) time.Time {
	for at := range j.dates(byEXIF) {
		if at.After(earliestPhoto) && !at.After(now) {
			return at.Add(j.tieBreak)
		}
	}
	return j.listedAt
}

// dates yields them best first, and reads only as far as it is asked to.
func (j *job) dates(byEXIF time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		if j.exported != nil && !yield(j.exported.PostedAt) || !yield(j.at) || !yield(byEXIF) || !yield(j.hint) {
			return
		}
		for _, at := range append(taken.InPicture(j.draft.Uploads[0]), taken.InName(path.Base(j.path))) {
			if !yield(at) {
				return
			}
		}
		if j.modified.After(earliestFileTime) {
			yield(j.modified)
		}
	}
}

// idTick is the least difference between the times of two ids.
const idTick = 100 * time.Nanosecond

// breakTies makes posts with equal dates keep the order of their names, since
// ids would order them by their hashes. A date that is in the picture is not
// known yet, so all such items count as tied.
func breakTies(items []item) {
	type sortable struct {
		*item
		key string
	}
	var posts []sortable
	for i := range items {
		if found := &items[i]; found.verdict == nil && found.path != "" {
			posts = append(posts, sortable{found, naturalKey(found.path)})
		}
	}
	slices.SortStableFunc(posts, func(a, b sortable) int { return cmp.Compare(a.key, b.key) })
	earlier := map[int64]time.Duration{}
	for _, post := range posts {
		post.tieBreak = earlier[post.at.Unix()]
		earlier[post.at.Unix()] += idTick
	}
}

var digits = regexp.MustCompile(`\d+`)

// naturalKey sorts "a.jpg", "a (2).jpg" and "a (10).jpg" in that order.
func naturalKey(name string) string {
	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	return digits.ReplaceAllStringFunc(stem, func(number string) string {
		number = strings.TrimLeft(number, "0")
		return fmt.Sprintf("%02d%s", len(number), number)
	})
}
