package media

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
)

// gcsBucket is the driver for Google Cloud Storage. It makes the five calls of
// the JSON API itself, as Google's client would double the program's size.
type gcsBucket struct {
	client       *http.Client
	server, name string
}

// openGCS takes the parameters that docs/media.md lists. Posts record them, so none may be dropped.
func openGCS(ctx context.Context, name string, p *parameters) (driver, error) {
	anonymous, accessID := p.flag("anonymous"), p.text("access_id")
	universe, zonal := p.text("universe_domain"), p.flag("zonal")
	p.flag("grpc")             // It is another way to the same objects.
	p.text("private_key_path") // It is for signing links, which img2web never asks of a bucket.
	if err := p.check(); err != nil {
		return nil, err
	}
	if emulator := os.Getenv("STORAGE_EMULATOR_HOST"); emulator != "" {
		return &gcsBucket{client: http.DefaultClient, server: "http://" + emulator, name: name}, nil
	}
	var tokens oauth2.TokenSource
	if !anonymous && accessID != "-" {
		credentials, err := google.FindDefaultCredentialsWithParams(ctx, google.CredentialsParams{
			Scopes: []string{"https://www.googleapis.com/auth/cloud-platform"}, UniverseDomain: universe,
		})
		if err != nil {
			return nil, err
		}
		if universe, err = credentials.GetUniverseDomain(); err != nil {
			return nil, err
		}
		tokens = credentials.TokenSource
	}
	if universe == "" {
		universe = "googleapis.com"
	}
	if zonal {
		return openZonal(ctx, name, universe, tokens)
	}
	return &gcsBucket{client: oauth2.NewClient(ctx, tokens), server: "https://storage." + universe, name: name}, nil
}

func (b *gcsBucket) objects() string { return "/storage/v1/b/" + url.PathEscape(b.name) + "/o" }

func (b *gcsBucket) object(key string) string { return b.objects() + "/" + url.PathEscape(key) }

func (b *gcsBucket) write(ctx context.Context, key, contentType string, data []byte) error {
	sum := binary.BigEndian.AppendUint32(nil, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
	header := http.Header{"Content-Type": {contentType}, "X-Goog-Hash": {"crc32c=" + base64.StdEncoding.EncodeToString(sum)}}
	query := url.Values{"uploadType": {"media"}, "name": {key}}
	return discard(b.send(ctx, http.MethodPost, "/upload"+b.objects()+"?"+query.Encode(), header, data)) //nolint:bodyclose // discard closes it.
}

func (b *gcsBucket) open(ctx context.Context, key string) (io.ReadCloser, Object, error) {
	response, err := b.get(ctx, b.object(key)+"?alt=media") //nolint:bodyclose // The caller closes it.
	if err != nil {
		return nil, Object{}, err
	}
	modified, _ := http.ParseTime(response.Header.Get("Last-Modified")) // Zero is unknown.
	return response.Body, Object{Size: response.ContentLength, Modified: modified}, nil
}

func (b *gcsBucket) stat(ctx context.Context, key string) (Object, error) {
	var got struct {
		Size    int64     `json:"size,string"`
		Updated time.Time `json:"updated"`
	}
	err := b.getJSON(ctx, b.object(key), &got)
	return Object{Size: got.Size, Modified: got.Updated}, err
}

func (b *gcsBucket) remove(ctx context.Context, key string) error {
	return discard(b.send(ctx, http.MethodDelete, b.object(key), nil, nil)) //nolint:bodyclose // discard closes it.
}

func (b *gcsBucket) list(ctx context.Context, at cursor) (listed page, err error) {
	var got struct {
		Items         []struct{ Name string }
		NextPageToken string
	}
	query := url.Values{"prefix": {at.prefix}, "maxResults": {strconv.Itoa(listPageSize)}, "fields": {"items/name,nextPageToken"}}
	if at.token != "" {
		query.Set("pageToken", at.token)
	}
	err = b.getJSON(ctx, b.objects()+"?"+query.Encode(), &got)
	for _, item := range got.Items {
		listed.keys = append(listed.keys, item.Name)
	}
	if at.token = got.NextPageToken; at.token != "" {
		listed.more = []cursor{at}
	}
	return listed, err
}

func (b *gcsBucket) getJSON(ctx context.Context, path string, into any) error {
	response, err := b.get(ctx, path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(into)
}

// get tries four times, as Google asks its clients to repeat what fails in passing. Stores repeat a write themselves.
func (b *gcsBucket) get(ctx context.Context, path string) (*http.Response, error) {
	for pause := 100 * time.Millisecond; ; pause *= 3 {
		response, err := b.send(ctx, http.MethodGet, path, nil, nil)
		if refusal, ok := errors.AsType[*gcsError](err); err == nil || ok && !refusal.isPassing() || pause > time.Second {
			return response, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, errors.Join(err, ctx.Err())
		}
	}
}

// send returns a response only if it is a success.
func (b *gcsBucket) send(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.server+path, bytes.NewReader(body)) //nolint:gosec // The operator names the server.
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := b.client.Do(request) //nolint:gosec // The operator names the server.
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	explanation, _ := io.ReadAll(io.LimitReader(response.Body, 1024)) // The status is enough without it.
	err = &gcsError{status: response.StatusCode, explanation: bytes.Join(bytes.Fields(explanation), []byte(" "))}
	if response.StatusCode == http.StatusNotFound {
		err = absentError{err}
	}
	return nil, err
}

// discard reads a response to its end, so that its connection is used again.
func discard(response *http.Response, err error) error {
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	return errors.Join(err, response.Body.Close())
}

type gcsError struct {
	status      int
	explanation []byte
}

func (e *gcsError) Error() string {
	return fmt.Sprintf("Cloud Storage answered %d: %s", e.status, e.explanation)
}

func (e *gcsError) isPassing() bool {
	return e.status == http.StatusRequestTimeout || e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError
}
