package media

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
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

// gcsBucket is the driver for Google Cloud Storage, by its JSON API.
type gcsBucket struct {
	service
	name string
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
		return &gcsBucket{service: service{client: http.DefaultClient, base: "http://" + emulator}, name: name}, nil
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
	return &gcsBucket{service: service{client: oauth2.NewClient(ctx, tokens), base: "https://storage." + universe}, name: name}, nil
}

func (b *gcsBucket) objects() string { return "/storage/v1/b/" + url.PathEscape(b.name) + "/o" }

func (b *gcsBucket) object(key string) string { return b.objects() + "/" + url.PathEscape(key) }

func (b *gcsBucket) write(ctx context.Context, key, contentType string, data []byte) error {
	sum := binary.BigEndian.AppendUint32(nil, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
	header := http.Header{"Content-Type": {contentType}, "X-Goog-Hash": {"crc32c=" + base64.StdEncoding.EncodeToString(sum)}}
	query := url.Values{"uploadType": {"media"}, "name": {key}}
	return b.send(ctx, http.MethodPost, "/upload"+b.objects()+"?"+query.Encode(), header, data)
}

func (b *gcsBucket) open(ctx context.Context, key string) (io.ReadCloser, Object, error) {
	response, err := b.do(ctx, http.MethodGet, b.object(key)+"?alt=media", nil, nil)
	if err != nil {
		return nil, Object{}, err
	}
	return response.Body, describeResponse(response), nil
}

func (b *gcsBucket) stat(ctx context.Context, key string) (Object, error) {
	var got struct {
		Size    int64     `json:"size,string"`
		Updated time.Time `json:"updated"`
	}
	err := b.fetch(ctx, b.object(key), json.Unmarshal, &got)
	return Object{Size: got.Size, Modified: got.Updated}, err
}

func (b *gcsBucket) remove(ctx context.Context, key string) error {
	return b.send(ctx, http.MethodDelete, b.object(key), nil, nil)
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
	err = b.fetch(ctx, b.objects()+"?"+query.Encode(), json.Unmarshal, &got)
	for _, item := range got.Items {
		listed.keys = append(listed.keys, item.Name)
	}
	if at.token = got.NextPageToken; at.token != "" {
		listed.more = []cursor{at}
	}
	return listed, err
}
