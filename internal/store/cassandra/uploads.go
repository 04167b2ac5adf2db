package cassandra

import (
	"context"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

var (
	uploadColumns = []string{"login", "id", "content_type", "width", "height", "bytes", "alt", "blurhash", "spare", "post", "position", "picture"}
	uploadsTable  = table.New(table.Metadata{
		Name:    "uploads",
		Columns: uploadColumns,
		PartKey: uploadColumns[:1],
		SortKey: uploadColumns[1:2],
	})

	insertUpload = cql(uploadsTable.InsertBuilder().TTL(blog.UploadLifetime).TimestampNamed("at").ToCql())
	// The bound steps over the tombstones of those that have expired.
	selectUploads    = cql(uploadsTable.SelectBuilder(uploadColumns...).Where(qb.Gt("id")).ToCql())
	selectUploadData = cql(uploadsTable.Get("data"))
	describeUpload   = cql(uploadsTable.UpdateBuilder("alt").TTL(blog.UploadLifetime).TimestampNamed("at").ToCql())
	// Every row has a spare, and one that is absent has no claim either.
	claimUpload   = cql(uploadsTable.UpdateBuilder("claim").TTL(blog.UploadLifetime).If(qb.EqLit("claim", "null"), qb.NeLit("spare", "null")).ToCql())
	replaceUpload = cql(uploadsTable.UpdateBuilder("picture").TTL(blog.UploadLifetime).If(qb.EqNamed("picture", "old")).ToCql())
	releaseUpload = cql(uploadsTable.DeleteBuilder("claim").If(qb.Eq("claim")).ToCql())
	attachUpload  = cql(uploadsTable.UpdateBuilder("post", "position", "alt", "blurhash", "data", "picture").TTL(blog.UploadLifetime).TimestampNamed("at").ToCql())
	deleteUpload  = cql(uploadsTable.DeleteBuilder().TimestampNamed("at").ToCql())
)

type uploadRow struct {
	Login blog.Login
	ID    gocql.UUID
	// These are what an upload from before version 3 of the schema has in place of Picture.
	ContentType, Blurhash string
	Width, Height, Bytes  int
	Alt, Picture          string
	Spare                 bool
	Post                  string
	Position              int
}

func rowOfUpload(u blog.Upload) uploadRow {
	return uploadRow{
		Login: u.Login, ID: timeUUID(u.ID), Alt: u.Alt,
		Spare: u.Spare, Post: store.IDText(u.Post), Position: u.Position,
	}
}

func (r uploadRow) upload() (blog.Upload, error) {
	upload := blog.Upload{Login: r.Login, ID: blog.IDFromUUID(r.ID), Spare: r.Spare, Post: store.PostID(r.Post), Position: r.Position}
	upload.Image = blog.Image{Full: blog.Format{ContentType: r.ContentType, Width: r.Width, Height: r.Height, Bytes: r.Bytes}, Alt: r.Alt, BlurHash: r.Blurhash}
	return upload, outage(store.DecodeUpload(r.Picture, &upload))
}

// AddUpload implements store.Uploads. It is written at the earliest time, so that any change to it wins.
func (s *Store) AddUpload(ctx context.Context, upload blog.Upload) error {
	row := rowOfUpload(upload)
	row.Picture = store.EncodeUpload(upload)
	return s.write(ctx, insertUpload.withRow(row, qb.M{"at": 1}))
}

// Uploads implements store.Uploads.
func (s *Store) Uploads(ctx context.Context, login blog.Login, since time.Time) ([]blog.Upload, error) {
	rows, err := list[uploadRow](ctx, s, selectUploads.with(qb.M{"login": login, "id": gocql.MaxTimeUUID(since)}))
	if err != nil {
		return nil, err
	}
	uploads := make([]blog.Upload, len(rows))
	for i, row := range rows {
		if uploads[i], err = row.upload(); err != nil {
			return nil, err
		}
	}
	return uploads, nil
}

// UploadData implements store.Uploads.
func (s *Store) UploadData(ctx context.Context, login blog.Login, id blog.ID) ([]byte, error) {
	row, _, err := get[struct{ Data []byte }](ctx, s, selectUploadData.with(qb.M{"login": login, "id": timeUUID(id)}))
	return row.Data, err
}

// DescribeUpload implements store.Uploads.
func (s *Store) DescribeUpload(ctx context.Context, upload blog.Upload) error {
	return s.write(ctx, describeUpload.withRow(rowOfUpload(upload), qb.M{"at": time.Now().UnixMicro()}))
}

// ReplaceUpload implements store.Uploads.
func (s *Store) ReplaceUpload(ctx context.Context, old, upload blog.Upload) (bool, error) {
	picture := store.EncodeUpload(upload)
	obstacle, err := s.transact(ctx, replaceUpload.with(qb.M{"login": old.Login, "id": timeUUID(old.ID), "picture": picture, "old": store.EncodeUpload(old)}))
	if err != nil {
		return false, err
	}
	return obstacle == nil || obstacle["picture"] == picture, nil
}

// ClaimUpload implements store.Uploads.
func (s *Store) ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (blog.Claim, error) {
	obstacle, err := s.transact(ctx, claimUpload.with(qb.M{"login": login, "id": timeUUID(id), "claim": claim}))
	switch {
	case err != nil:
		return blog.Denied, err
	case obstacle == nil:
		return blog.Taken, nil
	case obstacle["claim"] == claim:
		return blog.Held, nil
	}
	return blog.Denied, nil
}

// ReleaseUpload implements store.Uploads.
func (s *Store) ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error {
	_, err := s.transact(ctx, releaseUpload.with(qb.M{"login": login, "id": timeUUID(id), "claim": claim}))
	return err
}

// AttachUpload implements store.Uploads.
func (s *Store) AttachUpload(ctx context.Context, upload blog.Upload) error {
	upload.Alt = ""
	return s.write(ctx, attachUpload.withRow(rowOfUpload(upload), qb.M{"data": []byte{}, "at": time.Now().UnixMicro()}))
}

// DeleteUpload implements store.Uploads.
func (s *Store) DeleteUpload(ctx context.Context, login blog.Login, id blog.ID) error {
	return s.write(ctx, deleteUpload.with(qb.M{"login": login, "id": timeUUID(id), "at": deletedForGood}))
}

// ExpireUploads implements store.Uploads. Their TTL does that.
func (*Store) ExpireUploads(context.Context, time.Time) error { return nil }
