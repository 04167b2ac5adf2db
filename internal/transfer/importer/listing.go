package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/img2web/img2web/internal/blog"
)

// listing is everything that the sources hold, before any picture is read.
type listing struct {
	items         []item
	subscriptions []blog.Login

	config Config
	client *http.Client
	// opened are the zips and buckets that the items are read from.
	opened []io.Closer
}

func newListing(config Config) *listing {
	return &listing{config: config, client: newClient(config.Downloads)}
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
		name, err := l.addSource(ctx, source)
		// Among several sources it is a stray that a shell's * matched. Alone, it is a mistake.
		if errors.Is(err, skipUnknown) && len(sources) > 1 {
			l.add(item{name: name, verdict: err})
		} else if err != nil {
			return fmt.Errorf("%s: %s", printable(name), printable(reason(err)))
		}
	}
	return nil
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
	name = publicName(address)
	switch address.Scheme {
	case "http", "https":
		l.add(item{name: name, pictures: []opener{download(l.client, address)}})
		return name, nil
	case "s3", "gs":
		return name, l.addBucket(ctx, address)
	}
	return name, errors.New("a source is a path, or an s3://, gs:// or http(s):// URL")
}
