package media

import (
	"context"
	"errors"
	"os"

	"cloud.google.com/go/storage"
	"gocloud.dev/blob/gcsblob"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/option"
)

// openGCS takes the parameters that docs/media.md lists. Posts record them, so none may be dropped.
func openGCS(ctx context.Context, name string, p *parameters) (driver, error) {
	anonymous, accessID := p.flag("anonymous"), p.text("access_id")
	universe, zonal := p.text("universe_domain"), p.flag("zonal")
	p.flag("grpc")             // It is another way to the same objects.
	p.text("private_key_path") // It is for signing links, which img2web never asks of a bucket.
	if err := p.check(); err != nil {
		return nil, err
	}
	options, err := googleCredentials(ctx, universe, anonymous || accessID == "-" || os.Getenv("STORAGE_EMULATOR_HOST") != "")
	if err != nil {
		return nil, err
	}
	var client *storage.Client
	if zonal {
		client, err = storage.NewGRPCClient(ctx, append(options, storage.WithAppendableUploads(), storage.WithGRPCBidiReads())...)
	} else {
		client, err = storage.NewClient(ctx, append(options, storage.WithJSONReads())...)
	}
	if err != nil {
		return nil, err
	}
	// A key always gets the same bytes, so a write can be repeated too.
	client.SetRetry(storage.WithPolicy(storage.RetryAlways), storage.WithMaxAttempts(4))
	bucket, err := gcsblob.OpenBucket(ctx, nil, name, &gcsblob.Options{Client: client})
	return cloudBucket{Bucket: bucket, isAbsent: isAbsentFromGCS}, err
}

// googleCredentials takes the universe from the credentials, where the URL names none.
func googleCredentials(ctx context.Context, universe string, anonymous bool) ([]option.ClientOption, error) {
	if anonymous {
		return []option.ClientOption{option.WithoutAuthentication(), option.WithUniverseDomain(universe)}, nil
	}
	credentials, err := google.FindDefaultCredentialsWithParams(ctx, google.CredentialsParams{
		Scopes: []string{"https://www.googleapis.com/auth/cloud-platform"}, UniverseDomain: universe,
	})
	if err != nil {
		return nil, err
	}
	universe, err = credentials.GetUniverseDomain()
	return []option.ClientOption{option.WithCredentials(credentials), option.WithUniverseDomain(universe)}, err
}

func isAbsentFromGCS(err error) bool {
	return errors.Is(err, storage.ErrObjectNotExist) || errors.Is(err, storage.ErrBucketNotExist)
}
