package media

import (
	"context"
	"crypto/md5" //nolint:gosec // It detects damage in transit, and guards no secret.
	"encoding/base64"
	"encoding/xml"
	"errors"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/aws/smithy-go/encoding/httpbinding"
)

// s3Bucket is the driver for Amazon S3 and the servers that imitate it. Its service's base is the bucket's address.
type s3Bucket struct {
	service
	// encryption has the headers that ask for it, if any.
	encryption http.Header
	// sendsCRC and checksCRC use Amazon's newer checksums, which many other servers refuse.
	sendsCRC, checksCRC bool
}

func s3Path(key string) string { return "/" + httpbinding.EscapePath(key, false) }

func (b *s3Bucket) write(ctx context.Context, key, contentType string, data []byte) error {
	header := b.encryption.Clone()
	header.Set("Content-Type", contentType)
	// A bucket with Object Lock demands one checksum or the other.
	name, sum := "Content-Md5", md5.New() //nolint:gosec // See the import.
	if b.sendsCRC {
		name, sum = "X-Amz-Checksum-Crc32", crc32.NewIEEE()
	}
	sum.Write(data)
	header.Set(name, base64.StdEncoding.EncodeToString(sum.Sum(nil)))
	return b.send(ctx, http.MethodPut, s3Path(key), header, data)
}

func (b *s3Bucket) open(ctx context.Context, key string) (io.ReadCloser, Object, error) {
	header := http.Header{}
	if b.checksCRC {
		header.Set("X-Amz-Checksum-Mode", "ENABLED")
	}
	response, err := b.do(ctx, http.MethodGet, s3Path(key), header, nil)
	if err != nil {
		return nil, Object{}, err
	}
	if b.checksCRC {
		return checked(response), describeResponse(response), nil
	}
	return response.Body, describeResponse(response), nil
}

func (b *s3Bucket) stat(ctx context.Context, key string) (Object, error) {
	response, err := b.do(ctx, http.MethodHead, s3Path(key), nil, nil)
	if err != nil {
		return Object{}, err
	}
	object := describeResponse(response)
	if object.Modified.IsZero() {
		err = errors.New("the service does not say when " + key + " was written")
	}
	return object, errors.Join(err, response.Body.Close())
}

func (b *s3Bucket) remove(ctx context.Context, key string) error {
	return b.send(ctx, http.MethodDelete, s3Path(key), nil, nil)
}

func (b *s3Bucket) list(ctx context.Context, at cursor) (listed page, err error) {
	var got struct {
		XMLName               xml.Name `xml:"ListBucketResult"`
		Keys                  []string `xml:"Contents>Key"`
		NextContinuationToken string
	}
	query := url.Values{"list-type": {"2"}, "prefix": {at.prefix}, "max-keys": {strconv.Itoa(listPageSize)}}
	if at.token != "" {
		query.Set("continuation-token", at.token)
	}
	err = b.fetch(ctx, "?"+strings.ReplaceAll(query.Encode(), "+", "%20"), xml.Unmarshal, &got)
	if at.token = got.NextContinuationToken; at.token != "" {
		listed.more = []cursor{at}
	}
	listed.keys = got.Keys
	return listed, err
}

// checked returns the body, made to fail if it lacks the checksum that came with it.
func checked(response *http.Response) io.ReadCloser {
	const nvmePolynomial = 0x9a6c9329ac4bc9b5
	for name, sum := range map[string]hash.Hash{"Crc32": crc32.NewIEEE(), "Crc64nvme": crc64.New(crc64.MakeTable(nvmePolynomial))} {
		// That of an upload in parts ends in their number, and does not decode.
		if want, err := base64.StdEncoding.DecodeString(response.Header.Get("X-Amz-Checksum-" + name)); err == nil && len(want) > 0 {
			return &checkedBody{ReadCloser: response.Body, left: response.ContentLength, sum: sum, want: string(want)}
		}
	}
	return response.Body
}

type checkedBody struct {
	io.ReadCloser
	left int64
	sum  hash.Hash
	want string
}

// Read holds the last bytes back if the sum is wrong, for a caller that reads no further than the length.
func (c *checkedBody) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.sum.Write(p[:n])
	if c.left -= int64(n); (c.left == 0 || errors.Is(err, io.EOF)) && string(c.sum.Sum(nil)) != c.want {
		return 0, errors.New("the object does not match its checksum")
	}
	return n, err
}
