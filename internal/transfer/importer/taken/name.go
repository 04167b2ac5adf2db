package taken

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

var (
	// datedName matches a day that starts a word or follows a camera's prefix, and any time after it.
	datedName = regexp.MustCompile(`(?i)(?:^|[^a-z\d]|IMG|BURST)` +
		`((?:19|20)\d\d(?:\d{4}|[-_.]\d\d[-_.]\d\d))` +
		`(?:(?:[-_ T.]|(?: \pL{1,3}){1,2} )?(\d\d[-_.:]?|\d[.:])(\d\d)[-_.:]?(\d\d)(\d{3})?(?:\p{Zs}?([AP]M))?)?` +
		`(?:$|[^a-z\d])`)
	// serialName matches the names of sites that number their files, where any digits may look like a date.
	serialName = regexp.MustCompile(`(?i)(?:^|[^a-z\d])\d{10,}(?:$|[^a-z\d])|[\da-f]{8}(?:-[\da-f]{4}){3}-`)
	// stampedName is the one long number that is a date.
	stampedName = regexp.MustCompile(`(?i)^IMG_\d{14}(?:\D|$)`)

	separators = strings.NewReplacer("-", "", "_", "", ".", "", ":", "")
)

// InName returns the date that a phone, a messenger or a screenshot tool put in a file's name.
func InName(name string) time.Time {
	parts := datedName.FindStringSubmatch(name)
	if parts == nil || serialName.MatchString(name) && !stampedName.MatchString(name) {
		return time.Time{}
	}
	day, hour, half := separators.Replace(parts[1]), separators.Replace(parts[2]), strings.ToUpper(parts[6])
	clock := hour + ":" + parts[3] + ":" + parts[4] + "." + cmp.Or(parts[5], "0") + half
	zone := time.Local
	if strings.HasPrefix(name, "PXL_") {
		zone = time.UTC // A Pixel names its photos so, wherever it is.
	}
	return cmp.Or(firstOf(zone, day+" "+clock, "20060102 15:04:05", "20060102 3:04:05PM"), noonOf(day, "20060102"))
}
