package importer

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/transfer/importer/table"
)

// maxListBytes also bounds what is read of a stray video, to learn that it is no list.
const maxListBytes = 64 << 20

// startsWithURL matches a text that has a URL at the start of a line, and no binary data before it.
var startsWithURL = regexp.MustCompile(`(?i)^(?:[^\x00]*[\r\n])?[ "]*https?://`)

// listLine is a line of a URL list: an address, or why it is none.
type listLine struct {
	number       int
	address      *url.URL
	caption, alt string
	err          error
}

func (l *listing) addURLList(name string, r io.Reader) error {
	text, err := readAtMost(table.Decode(r), maxListBytes)
	if errors.Is(err, errLongText) {
		if !startsWithURL.Match(text) {
			return skipUnknown
		}
		return fmt.Errorf("the list is over %d MiB; split it", maxListBytes>>20)
	}
	if err != nil {
		return err
	}
	lines, err := parseList(name, string(text))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(lines, func(line listLine) bool { return line.address != nil }) {
		return skipUnknown
	}
	l.isRemote = true
	for _, line := range lines {
		// A line that is no URL is named only by its number, since it may still hold a password.
		found := item{name: fmt.Sprintf("%s:%d", name, line.number), verdict: line.err}
		if line.err == nil {
			found.name += " " + publicName(line.address)
			found.pictures = []opener{download(l.client, line.address)}
			found.setTexts(line.caption, line.alt)
		}
		l.add(found)
	}
	return nil
}

// parseLines leaves out blank lines and comments.
func parseLines(text string) (lines []listLine) {
	for i, typed := range strings.Split(text, "\n") {
		if typed = strings.TrimFunc(typed, isPadding); typed != "" && typed[0] != '#' {
			lines = append(lines, parseLine(i+1, typed))
		}
	}
	return lines
}

var (
	errNotURL  = errors.New("the line is not a valid http:// or https:// URL")
	errNotUTF8 = errors.New("the line is not UTF-8; save the list as UTF-8")
)

func parseLine(number int, typed string) listLine {
	address, err := parseURL(strings.TrimFunc(typed, isPadding))
	switch {
	case err != nil, address.Scheme != "http" && address.Scheme != "https":
		return listLine{number: number, err: errNotURL}
	case strings.ContainsRune(typed, utf8.RuneError):
		return listLine{number: number, address: address, err: errNotUTF8}
	}
	return listLine{number: number, address: address}
}

// isPadding matches what editors, spreadsheets and mail put around a URL. Cf has the zero-width marks.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(`"“”<>`, r)
}

// parseURL has an error of its own, as that of url.Parse repeats the URL and its credentials.
func parseURL(typed string) (*url.URL, error) {
	address, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(typed), " ", "%20"))
	if err != nil || address.Host == "" {
		return nil, errors.New("not a valid URL with a host")
	}
	return address, nil
}

// publicName leaves out the user, the password and the query, where a signature would be.
func publicName(address *url.URL) string {
	return address.Scheme + "://" + address.Host + address.Path
}
