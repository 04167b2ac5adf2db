package store

import (
	"context"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Apps holds registrations, and the consents that users have given them. Reads may return what has expired.
type Apps interface {
	// PutApp adds a registration. Once it has been put without an expiry, it keeps none.
	PutApp(ctx context.Context, app blog.App) error
	App(ctx context.Context, id string) (app blog.App, found bool, err error)
	// Apps pages through them all, in an order of the store's own.
	Apps(ctx context.Context, after string, limit int) ([]blog.App, error)

	AddGrant(ctx context.Context, grant blog.Grant) error
	Grant(ctx context.Context, id blog.TokenID) (grant blog.Grant, found bool, err error)
	// Grants returns all of a user's, in no stated order.
	Grants(ctx context.Context, login blog.Login) ([]blog.Grant, error)
	// TakeGrant deletes a grant. Of several calls, at most one reports true.
	TakeGrant(ctx context.Context, id blog.TokenID) (bool, error)
}

// Markers holds how far users have read.
type Markers interface {
	PutMarker(ctx context.Context, marker blog.Marker) error
	// Markers is sorted by timeline.
	Markers(ctx context.Context, login blog.Login) ([]blog.Marker, error)
}

// AccountNumbers leads from blog.Login.Number back to the login.
type AccountNumbers interface {
	AddAccountNumber(ctx context.Context, login blog.Login) error
	// NumberedLogin returns "" for a number that has not been added.
	NumberedLogin(ctx context.Context, number int64) (blog.Login, error)
}

// Uploads holds pictures that wait for their post. Reads may return what has expired.
type Uploads interface {
	AddUpload(ctx context.Context, upload blog.Upload) error
	// Uploads returns a user's from after a time, oldest first.
	Uploads(ctx context.Context, login blog.Login, since time.Time) ([]blog.Upload, error)
	// UploadData returns the file of an upload from before version 3 of the schema, unless it is absent or attached.
	UploadData(ctx context.Context, login blog.Login, id blog.ID) ([]byte, error)
	// DescribeUpload stores the Alt of a stored upload.
	DescribeUpload(ctx context.Context, upload blog.Upload) error
	// ReplaceUpload stores the Image, but for its Alt, and the Transcoding of an upload, if it still has those of old.
	ReplaceUpload(ctx context.Context, old, upload blog.Upload) (bool, error)
	// ClaimUpload gives a stored upload a claim, unless it has another.
	ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (blog.Claim, error)
	// ReleaseUpload ends a claim, if the upload has that one.
	ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error
	// AttachUpload stores the Post and Position of a stored upload. It drops its Image and Offer, which must not outlast the post.
	AttachUpload(ctx context.Context, upload blog.Upload) error
	DeleteUpload(ctx context.Context, login blog.Login, id blog.ID) error
	// ExpireUploads deletes those from before a time, if the database does not by itself.
	ExpireUploads(ctx context.Context, before time.Time) error
}
