package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/googleapis/gax-go/v2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/img2web/img2web/internal/blog"
)

// gcsBucket is the driver for Google Cloud Storage. It uses Google's JSON client, since
// the one that gocloud.dev uses brings gRPC's xDS, and takes the binary past 90 MB.
type gcsBucket struct {
	objects *storage.ObjectsService
	name    string
}

// gcsEscapes are for what a key cannot hold. They are gocloud.dev's, and part of the stored formats.
var gcsEscapes = strings.NewReplacer("\n", "__0xa__", "\r", "__0xd__", "../", "..__0x2f__")

// openGCS takes the parameters that docs/media.md lists. Posts record them, so none may be dropped.
func openGCS(ctx context.Context, name string, p *parameters) (driver, error) {
	anonymous, accessID := p.flag("anonymous"), p.text("access_id")
	universe, zonal := p.text("universe_domain"), p.flag("zonal")
	p.flag("grpc")             // It is another way to the same objects.
	p.text("private_key_path") // It is for signing links, which img2web never asks of a bucket.
	if err := p.check(); err != nil {
		return nil, err
	}
	options, err := googleOptions(ctx, universe, anonymous || accessID == "-")
	if err != nil {
		return nil, err
	}
	if zonal {
		return openZonal(ctx, name, options)
	}
	service, err := storage.NewService(ctx, options...)
	if err != nil {
		return nil, err
	}
	return gcsBucket{objects: service.Objects, name: name}, nil
}

// googleOptions takes the universe from the credentials, where the URL names none.
func googleOptions(ctx context.Context, universe string, anonymous bool) ([]option.ClientOption, error) {
	if emulator := os.Getenv("STORAGE_EMULATOR_HOST"); emulator != "" {
		return []option.ClientOption{option.WithoutAuthentication(), option.WithEndpoint("http://" + emulator + "/storage/v1/")}, nil
	}
	if anonymous {
		return []option.ClientOption{option.WithoutAuthentication(), option.WithUniverseDomain(universe)}, nil
	}
	credentials, err := google.FindDefaultCredentialsWithParams(ctx, google.CredentialsParams{
		Scopes: []string{storage.CloudPlatformScope}, UniverseDomain: universe,
	})
	if err != nil {
		return nil, err
	}
	universe, err = credentials.GetUniverseDomain()
	return []option.ClientOption{option.WithCredentials(credentials), option.WithUniverseDomain(universe)}, err
}

// callGCS repeats a call that fails in passing, as Google asks, until ctx ends.
func callGCS(ctx context.Context, call func() error) error {
	passing := gax.OnHTTPCodes(gax.Backoff{Initial: 100 * time.Millisecond, Max: time.Second}, 408, 429, 500, 502, 503, 504)
	err := gax.Invoke(ctx, func(context.Context, gax.CallSettings) error { return call() }, gax.WithRetry(func() gax.Retryer { return passing }))
	if refusal, ok := errors.AsType[*googleapi.Error](err); ok && refusal.Code == http.StatusNotFound {
		return absentError{err}
	}
	return err
}

func (b gcsBucket) write(ctx context.Context, key, contentType string, data io.Reader) error {
	_, err := b.objects.Insert(b.name, &storage.Object{Name: key, ContentType: contentType}).Context(ctx).
		Media(data, googleapi.ContentType(contentType), googleapi.ChunkSize(1<<20), googleapi.EnableAutoChecksum()).Do()
	return err
}

func (b gcsBucket) open(ctx context.Context, key string, part blog.Range) (io.ReadCloser, blog.Object, error) {
	get := b.objects.Get(b.name, key).Context(ctx)
	if part.Length > 0 {
		get.Header().Set("Range", fmt.Sprintf("bytes=%d-%d", part.Offset, part.Offset+part.Length-1))
	}
	var response *http.Response
	err := callGCS(ctx, func() (err error) {
		response, err = get.Download() //nolint:bodyclose // The caller closes it.
		return err
	})
	if err != nil {
		return nil, blog.Object{}, err
	}
	modified, _ := http.ParseTime(response.Header.Get("Last-Modified")) // Zero is unknown.
	return response.Body, blog.Object{Size: response.ContentLength, Modified: modified}, nil
}

func (b gcsBucket) stat(ctx context.Context, key string) (object blog.Object, _ error) {
	err := callGCS(ctx, func() error {
		found, err := b.objects.Get(b.name, key).Context(ctx).Do()
		if err != nil {
			return err
		}
		object.Size = int64(found.Size)
		object.Modified, err = time.Parse(time.RFC3339, found.Updated)
		return err
	})
	return object, err
}

func (b gcsBucket) remove(ctx context.Context, key string) error {
	return callGCS(ctx, func() error { return b.objects.Delete(b.name, key).Context(ctx).Do() })
}

func (b gcsBucket) list(ctx context.Context, at cursor) (listed page, _ error) {
	var found *storage.Objects
	err := callGCS(ctx, func() (err error) {
		found, err = b.objects.List(b.name).Prefix(at.prefix).PageToken(at.token).MaxResults(listPageSize).Fields("items/name", "nextPageToken").Context(ctx).Do()
		return err
	})
	if err != nil {
		return page{}, err
	}
	for _, object := range found.Items {
		listed.keys = append(listed.keys, object.Name)
	}
	if found.NextPageToken != "" {
		listed.more = []cursor{{prefix: at.prefix, token: found.NextPageToken}}
	}
	return listed, nil
}
