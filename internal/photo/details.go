package photo

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo/format"
)

const maxDetailLength = 100

func details(metadata format.Metadata) blog.Details {
	values := metadata.Values
	found := blog.Details{
		Camera:      camera(metadata),
		Lens:        firstLine(values[format.Lens]),
		Exposure:    exposure(firstNumber(values[format.Exposure])),
		Aperture:    hundredths(firstNumber(values[format.Aperture])),
		ISO:         int32(firstNumber(values[format.ISO])),
		FocalLength: hundredths(firstNumber(values[format.FocalLength])),
		Artist:      firstLine(values[format.Artist]),
		Copyright:   firstLine(values[format.Copyright]),
	}
	if !metadata.TakenAt.IsZero() {
		found.TakenAt = metadata.TakenAt.Format(time.RFC3339Nano)
	}
	return found
}

// companySuffix is what follows the brand in a make such as "OLYMPUS IMAGING CORP.".
var companySuffix = regexp.MustCompile(`(?i)[ ,]+(camera|co|company|computer|corp|corporation|electronics|imaging|inc|ltd|optical)\b.*`)

// camera is the brand and the model, unless the model begins with a word of the brand.
func camera(metadata format.Metadata) string {
	brand := companySuffix.ReplaceAllString(firstLine(metadata.Values[format.Make]), "")
	model := firstLine(metadata.Values[format.Model])
	if slices.ContainsFunc(strings.Fields(strings.ToLower(brand)), func(word string) bool { return strings.HasPrefix(strings.ToLower(model), word) }) {
		return model
	}
	return cleanLine(brand+" "+model, maxDetailLength)
}

// exposure writes seconds as a camera's dial does: in fractions up to a quarter, and then in tenths.
func exposure(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case seconds < 0.26:
		return fmt.Sprintf("1/%.0f", 1/seconds)
	}
	return strconv.FormatFloat(math.Round(seconds*10)/10, 'f', -1, 64)
}

func hundredths(number float64) float32 { return float32(math.Round(number*100) / 100) }

// firstNumber returns the first decimal or fraction that a camera could mean, or 0.
func firstNumber(values []string) float64 {
	const least, most = 1e-7, 1e7
	for _, value := range values {
		above, below, _ := strings.Cut(value, "/")
		// What is no number reads as 0, and so falls outside the range, as NaN does.
		numerator, _ := strconv.ParseFloat(above, 64)
		denominator, _ := strconv.ParseFloat(cmp.Or(below, "1"), 64)
		if number := numerator / denominator; number >= least && number <= most {
			return number
		}
	}
	return 0
}

// firstLine returns the first value that says something, as one short line.
func firstLine(values []string) string {
	for _, value := range values {
		if line := cleanLine(value, maxDetailLength); !isPlaceholder(line) {
			return line
		}
	}
	return ""
}
