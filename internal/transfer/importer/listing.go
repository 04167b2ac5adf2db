package importer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/transfer/export"
	"github.com/img2web/img2web/internal/transfer/importer/layout"
)

// listing is everything that the sources hold, before any picture is read.
type listing struct {
	items []item
	// accounts are those of the exports.
	accounts []export.Account
	// isRemote is set if anything is read over the network.
	isRemote bool
	// authorHasPosts is set if an earlier import can have posted what these sources withhold.
	authorHasPosts bool

	// unarranged are the files of all the trees, which are numbered from 1.
	unarranged []*layout.File
	trees      int
	treeOf     map[string]int
	room       *room

	config Config
	client *http.Client
	// opened are the archives that the items are read from.
	opened []io.Closer
}

func newListing(config Config) *listing {
	const noLimit = 1 << 22
	return &listing{config: config, client: newClient(config.Downloads), treeOf: map[string]int{}, room: newRoom(cmp.Or(config.MaxEntries, noLimit))}
}

func (l *listing) close() {
	l.client.CloseIdleConnections()
	for _, source := range l.opened {
		source.Close() //nolint:gosec // It was only read.
	}
}

func (l *listing) add(found item) { l.items = append(l.items, found) }

func (l *listing) addSources(ctx context.Context, sources []string) error {
	for _, source := range sources {
		// The URLs in an archive's own files are no list to download.
		if len(sources) > 1 && hasExtension(source, ".json", ".xmp") && diskFile(source).verdict == nil {
			l.addFile(ctx, source)
			continue
		}
		name, err := l.addSource(ctx, source)
		// Among several sources it is a stray that a shell's * matched. Alone, it is a mistake.
		switch isStray := errors.Is(err, skipUnknown) && len(sources) > 1; {
		// These may say something about the other sources.
		case isStray && (hasExtension(name, ".csv") || layout.IsLooseVideo(name)):
			l.addFile(ctx, source)
		case isStray:
			l.add(item{name: name, verdict: err})
		case err != nil:
			return badSource(name, err)
		}
	}
	return nil
}

func badSource(name string, err error) error {
	return blog.Errorf(blog.InvalidParameter, "%s: %s", printable(name), printable(reason(err)))
}

// addSource also returns the source's name, without any credentials.
func (l *listing) addSource(ctx context.Context, source string) (name string, err error) {
	scheme, _, isURL := strings.Cut(source, "://")
	if !isURL {
		return source, l.addPath(ctx, source)
	}
	address, err := parseURL(source)
	if err != nil {
		return scheme + "://…", err
	}
	name, l.isRemote = publicName(address), true
	switch address.Scheme {
	case "http", "https":
		l.add(item{name: name, pictures: []opener{download(l.client, address)}})
		return name, nil
	case "s3", "gs":
		return name, l.addBucket(ctx, address)
	}
	return name, errors.New("a source is a path, or an s3://, gs:// or http(s):// URL")
}
