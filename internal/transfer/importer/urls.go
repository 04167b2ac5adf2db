package importer

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxListBytes also bounds what is read of a stray video, to learn that it is no list.
const maxListBytes = 64 << 20

// listLine is a line of a URL list: an address, or why it is none.
type listLine struct {
	number  int
	address *url.URL
	err     error
}

func (l *listing) addURLList(name string, r io.Reader) error {
	text, err := readText(r, maxListBytes)
	if err != nil && !errors.Is(err, errLongText) {
		return err
	}
	lines := parseURLList(string(text))
	if !slices.ContainsFunc(lines, func(line listLine) bool { return line.err == nil }) {
		return skipUnknown
	}
	if err != nil {
		return fmt.Errorf("the list is over %d MiB; split it", maxListBytes>>20)
	}
	l.isRemote = true
	for _, line := range lines {
		// A line that is no URL is named only by its number, since it may still hold a password.
		found := item{name: fmt.Sprintf("%s:%d", name, line.number), verdict: line.err}
		if line.err == nil {
			found.name += " " + publicName(line.address)
			found.pictures = []opener{download(l.client, line.address)}
		}
		l.add(found)
	}
	return nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseURLList leaves out blank lines and comments. Binary data has no lines.
func parseURLList(text string) (lines []listLine) {
	if strings.ContainsRune(text, 0) {
		return nil
	}
	for i, typed := range strings.Split(lineEnds.Replace(text), "\n") {
		if typed = strings.TrimFunc(typed, isPadding); typed == "" || typed[0] == '#' {
			continue
		}
		address, err := parseURL(typed)
		switch {
		case err != nil || address.Scheme != "http" && address.Scheme != "https":
			err = errors.New("the line is not a valid http:// or https:// URL")
		case strings.ContainsRune(typed, utf8.RuneError):
			err = errors.New("the line is not UTF-8; save the list as UTF-8")
		}
		lines = append(lines, listLine{number: i + 1, address: address, err: err})
	}
	return lines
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
