package media

import (
	"bytes"
	"context"
	"crypto/md5" //nolint:gosec // It detects damage in transit, and guards no secret.
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
)

// s3Bucket is the driver for Amazon S3 and the servers that imitate it.
type s3Bucket struct {
	client     *s3.Client
	name       string
	encryption types.ServerSideEncryption
	kmsKey     string
}

func (b *s3Bucket) write(ctx context.Context, key, contentType string, data []byte) error {
	upload := &s3.PutObjectInput{
		Bucket: &b.name, Key: &key, ContentType: &contentType, Body: bytes.NewReader(data),
		ServerSideEncryption: b.encryption, SSEKMSKeyId: optional(b.kmsKey),
	}
	// Every server knows this checksum, and a bucket with Object Lock demands one. Only Amazon's directory buckets refuse it.
	if !strings.HasSuffix(b.name, "--x-s3") && !strings.HasSuffix(b.name, "--xa-s3") {
		sum := md5.Sum(data) //nolint:gosec // See the import.
		upload.ContentMD5 = new(base64.StdEncoding.EncodeToString(sum[:]))
	}
	_, err := b.client.PutObject(ctx, upload)
	return s3Error(err)
}

func (b *s3Bucket) open(ctx context.Context, key string) (io.ReadCloser, Object, error) {
	got, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return nil, Object{}, s3Error(err)
	}
	object := Object{Size: -1, Modified: aws.ToTime(got.LastModified)}
	if got.ContentLength != nil {
		object.Size = *got.ContentLength
	}
	return got.Body, object, nil
}

func (b *s3Bucket) stat(ctx context.Context, key string) (Object, error) {
	got, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if err != nil {
		return Object{}, s3Error(err)
	}
	return Object{Size: aws.ToInt64(got.ContentLength), Modified: aws.ToTime(got.LastModified)}, nil
}

func (b *s3Bucket) remove(ctx context.Context, key string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: &key})
	return s3Error(err)
}

func (b *s3Bucket) list(ctx context.Context, at cursor) (listed page, err error) {
	got, err := b.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{
		Bucket: &b.name, Prefix: optional(at.prefix), ContinuationToken: optional(at.token), MaxKeys: aws.Int32(listPageSize),
	})
	if err != nil {
		return page{}, s3Error(err)
	}
	for _, object := range got.Contents {
		listed.keys = append(listed.keys, aws.ToString(object.Key))
	}
	if at.token = aws.ToString(got.NextContinuationToken); at.token != "" {
		listed.more = []cursor{at}
	}
	return listed, nil
}

func s3Error(err error) error {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		switch answer.ErrorCode() {
		case "NoSuchKey", "NoSuchBucket", "NotFound":
			return absentError{err}
		}
	}
	return err
}

// optional is nil for an empty text, which the SDK then leaves out of the request.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
