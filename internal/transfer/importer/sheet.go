package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/transfer/importer/table"
)

// The names of a sheet's columns, the most telling first.
var (
	urlColumns = []string{
		"imageurl", "photourl", "pictureurl", "mediaurl", "imagelink", "photolink",
		"url", "urls", "link", "links", "address", "src", "image", "photo", "picture",
	}
	captionColumns = []string{"caption", "captions", "description", "title", "text"}
	altColumns     = []string{"alt", "alttext"}
)

var (
	// firstURLLine matches the first line that has a URL and is no comment.
	firstURLLine = regexp.MustCompile(`(?m)^(?:[^#\n].*)?://`)
	tabAfterURL  = regexp.MustCompile(`(?im)^"?https?://[^\t\n]+(\t).*\S`)
	// cellAfterURL matches a separator that a word or nothing follows, and not the rest of an address.
	cellAfterURL = regexp.MustCompile(`(?im)^"?https?://\S*?([,;])(?:$|[" ]|[^\d\s/=.][^\s/=.]*\.*(?:$| ))`)
)

var errNoHeader = errors.New("it has columns whose meaning is not clear; name the columns in a first row, such as url,caption")

// parseList reads URLs from the rows of a spreadsheet, or else from plain
// lines, whose commas are part of their addresses.
func parseList(name, text string) ([]listLine, error) {
	// Binary data has no lines.
	if strings.ContainsRune(text, 0) {
		return nil, nil
	}
	text = table.UnixLines(text)
	first := firstURLLine.FindStringIndex(text)
	if first == nil {
		return nil, nil
	}
	sheet, hasHeader := table.Find(text, urlColumns...)
	above := strings.Count(text[:first[0]], "\n")
	if hasHeader && sheet.Header.Line <= above && !isComment(sheet.Header.Cells[0]) {
		if len(sheet.Header.Cells) > 1 {
			return parseSheet(sheet)
		}
		// The lines keep their numbers.
		text = strings.Repeat("\n", sheet.Header.Line) + strings.SplitN(text, "\n", sheet.Header.Line+1)[sheet.Header.Line]
	}
	match := tabAfterURL.FindStringSubmatch(text)
	if match == nil && hasExtension(name, ".csv") {
		match = cellAfterURL.FindStringSubmatch(text)
	}
	if match == nil {
		return parseLines(text), nil
	}
	return parseHeadless(table.Headless(text, rune(match[1][0])))
}

// isComment spares a lone "#", which heads a column of numbers.
func isComment(cell string) bool { return len(cell) > 1 && cell[0] == '#' }

func parseSheet(sheet table.Table) (lines []listLine, err error) {
	address, caption, alt := sheet.Column(urlColumns...), sheet.Column(captionColumns...), sheet.Column(altColumns...)
	for column, name := range sheet.Header.Cells {
		if name != "" && column != address && column != caption && column != alt {
			lines = append(lines, listLine{number: sheet.Header.Line, err: fmt.Errorf("%w: %q", skipColumn, name)})
		}
	}
	for row, err := range sheet.Rows() {
		if err != nil {
			return nil, err
		}
		line := parseLine(row.Line, row.Cell(address))
		line.caption, line.alt = row.Cell(caption), row.Cell(alt)
		switch {
		case line.err != nil && isComment(row.Cells[0]), slices.Equal(row.Cells, sheet.Header.Cells):
			continue
		case hasCellsPast(row, len(sheet.Header.Cells)):
			line.err = errors.New("the row has more cells than there are columns; put quotes around a cell that holds the separator")
		case strings.ContainsRune(line.caption+line.alt, utf8.RuneError):
			line.err = errNotUTF8
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// parseHeadless takes a second column for the captions, if there is no other.
func parseHeadless(sheet table.Table) ([]listLine, error) {
	isFirst := true
	for row, err := range sheet.Rows() {
		if err != nil {
			return nil, err
		}
		if isComment(row.Cells[0]) {
			continue
		}
		// A first row that is no URL is a header in unknown words.
		if hasCellsPast(row, 2) || isFirst && !strings.Contains(row.Cells[0], "://") {
			return nil, errNoHeader
		}
		isFirst = false
	}
	sheet.Header.Cells = []string{"url", "caption"}
	return parseSheet(sheet)
}

func hasCellsPast(row table.Row, columns int) bool {
	return len(row.Cells) > columns && strings.Join(row.Cells[columns:], "") != ""
}
