// Package table reads CSV as spreadsheets save it: with any usual separator,
// and perhaps with a title above the header and empty rows below.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Separators are those that a table may have.
const Separators = ",;\t|"

// A header is looked for in so many lines, of at most so many bytes.
const (
	maxTitleLines  = 50
	maxHeaderBytes = 4096
)

// Table is the rows below a header.
type Table struct {
	// Header is empty if there is none.
	Header    Row
	body      func() io.Reader
	separator rune
}

// Row has its cells without the spaces around them.
type Row struct {
	Line  int
	Cells []string
}

// Cell returns "" for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// UnixLines ends each line of a text with "\n".
func UnixLines(text string) string { return lineEnds.Replace(text) }

// Headless returns a table of all the text's lines.
func Headless(text string, separator rune) Table {
	return Table{body: readerOf(UnixLines(text)), separator: separator}
}

func readerOf(text string) func() io.Reader {
	return func() io.Reader { return strings.NewReader(text) }
}

// Decode gives UTF-8, from UTF-8 or from UTF-16 with a byte-order mark.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Stream is Find for a file of any size. Its rows can be read once.
func Stream(file io.Reader, columns ...string) (_ Table, found bool, _ error) {
	text := bufio.NewReaderSize(Decode(file), maxTitleLines*maxHeaderBytes)
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return Table{}, false, err
	}
	t, found := Find(string(start), columns...)
	if !bytes.Contains(start, []byte("\n")) { // Its lines end as an old Mac's do.
		text = bufio.NewReader(transform.NewReader(text, runes.Map(returnToNewline)))
	}
	for range t.Header.Line {
		if _, err := text.ReadString('\n'); err != nil && !errors.Is(err, io.EOF) {
			return Table{}, false, err
		}
	}
	t.body = func() io.Reader { return text }
	return t, found, nil
}

func returnToNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// Find returns the table under the first line that names one of the columns.
func Find(text string, columns ...string) (_ Table, found bool) {
	body := UnixLines(text)
	for number := 1; number <= maxTitleLines; number++ {
		var line string
		line, body, _ = strings.Cut(body, "\n")
		if len(line) > maxHeaderBytes {
			continue
		}
		var widest Table
		for _, separator := range Separators {
			for header := range Headless(line, separator).Rows() {
				t := Table{Header: Row{number, header.Cells}, body: readerOf(body), separator: separator}
				if t.Column(columns...) >= 0 && len(header.Cells) > len(widest.Header.Cells) {
					widest = t
				}
			}
		}
		if widest.Header.Line > 0 {
			return widest, true
		}
	}
	return Table{}, false
}

var wordBreaks = strings.NewReplacer(" ", "", "_", "", "-", "")

// Column returns the index of the first of the names that the header has, or
// -1. The names are in lower case, with their words run together.
func (t Table) Column(names ...string) int {
	for _, name := range names {
		index := slices.IndexFunc(t.Header.Cells, func(cell string) bool { return strings.EqualFold(wordBreaks.Replace(cell), name) })
		if index >= 0 {
			return index
		}
	}
	return -1
}

// Rows leaves out the empty ones. It ends with an error at a misplaced quote,
// after which the rows cannot be told apart.
func (t Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		reader := csv.NewReader(t.body())
		// Trimming would take the tab before an empty cell too.
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = t.separator, -1, t.separator != '\t'
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if failure, ok := errors.AsType[*csv.ParseError](err); ok {
				err = fmt.Errorf("line %d has a quote that is misplaced or not closed", t.Header.Line+failure.StartLine)
			}
			if err != nil {
				yield(Row{}, err)
				return
			}
			for i, cell := range cells {
				cells[i] = strings.TrimSpace(cell)
			}
			line, _ := reader.FieldPos(0)
			if strings.Join(cells, "") != "" && !yield(Row{t.Header.Line + line, cells}, nil) {
				return
			}
		}
	}
}
