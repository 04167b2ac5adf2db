// Package words says the site's texts in each of its languages.
//
// A text is written in English where it is used, and that is its key in each file of the languages
// folder. A test finds the texts in the source, and fails for one that a file lacks or need not have.
package words

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/number"
)

// Format is a text in English, with the verbs of package fmt.
type Format string

// With gives a format its values. Those that are a Text or a Format are translated too.
func (f Format) With(args ...any) Text { return Text{f, args} }

// Text is something to say, in a language that is chosen later. The zero value says nothing.
type Text struct {
	format Format
	args   []any
}

// New is Format.With.
func New(format Format, args ...any) Text { return format.With(args...) }

// Verbatim is a text that no language changes, such as someone's name.
func Verbatim(text string) Text { return New("%s", text) }

// String is the text in English.
func (t Text) String() string { return English.Say(t) }

// IsZero reports whether there is nothing to say.
func (t Text) IsZero() bool { return t.format == "" }

// Join puts texts in a row.
func Join(separator string, texts ...Text) Text {
	args := make([]any, len(texts))
	for i, text := range texts {
		args[i] = text
	}
	return Text{Format(strings.Join(slices.Repeat([]string{"%s"}, len(texts)), separator)), args}
}

// Sentence is a text with a capital and a full stop.
func Sentence(text Text) Text { return New("%s.", capitalized{text}) }

// Capitalized is a text that starts with a capital.
func Capitalized(text Text) Text { return New("%s", capitalized{text}) }

type capitalized struct{ Text }

var (
	days   = [...]Format{"%d Jan", "%d Feb", "%d Mar", "%d Apr", "%d May", "%d Jun", "%d Jul", "%d Aug", "%d Sep", "%d Oct", "%d Nov", "%d Dec"}
	months = [...]Format{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"}
)

// Month is a month's name as it stands alone.
func Month(month time.Month) Text { return months[month-1].With() }

// Day is a date without its year.
func Day(t time.Time) Text { return days[t.Month()-1].With(t.Day()) }

// Date is a whole one.
func Date(t time.Time) Text { return New("%s %s", Day(t), strconv.Itoa(t.Year())) }

var sizes = [...]Format{"%v KiB", "%v MiB", "%v GiB", "%v TiB"}

// Size is a number of bytes.
func Size[Bytes int | int64](bytes Bytes) Text {
	if bytes < 1024 {
		return New("%d B", bytes)
	}
	amount, unit := float64(bytes)/1024, 0
	for ; amount >= 1024 && unit < len(sizes)-1; unit++ {
		amount /= 1024
	}
	if amount < 10 {
		return sizes[unit].With(number.Decimal(amount, number.Scale(1)))
	}
	return sizes[unit].With(number.Decimal(amount, number.Scale(0)))
}
