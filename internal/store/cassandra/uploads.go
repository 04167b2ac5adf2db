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
	uploadColumns = []string{"login", "id", "content_type", "width", "height", "bytes", "alt", "blurhash", "spare", "post", "position"}
	uploadsTable  = table.New(table.Metadata{
		Name:    "uploads",
		Columns: append([]string{"data"}, uploadColumns...),
		PartKey: uploadColumns[:1],
		SortKey: uploadColumns[1:2],
	})

	insertUpload = cql(uploadsTable.InsertBuilder().TTL(blog.UploadLifetime).TimestampNamed("at").ToCql())
	// The bound steps over the tombstones of those that have expired.
	selectUploads    = cql(uploadsTable.SelectBuilder(uploadColumns...).Where(qb.Gt("id")).ToCql())
	selectUploadData = cql(uploadsTable.Get("data"))
	describeUpload   = cql(uploadsTable.UpdateBuilder("alt").TTL(blog.UploadLifetime).TimestampNamed("at").ToCql())
	claimUpload      = cql(uploadsTable.UpdateBuilder("claim").TTL(blog.UploadLifetime).If(qb.EqLit("claim", "null")).ToCql())
	releaseUpload    = cql(uploadsTable.DeleteBuilder("claim").If(qb.Eq("claim")).ToCql())
	attachUpload     = cql(uploadsTable.UpdateBuilder("post", "position", "alt", "blurhash", "data").TTL(blog.UploadLifetime).TimestampNamed("at").ToCql())
	deleteUpload     = cql(uploadsTable.DeleteBuilder().TimestampNamed("at").ToCql())
)

type uploadRow struct {
	Login blog.Login
	ID    gocql.UUID
	blog.Format
	Alt, Blurhash string
	Spare         bool
	Post          string
	Position      int
}

func rowOfUpload(u blog.Upload) uploadRow {
	return uploadRow{
		Login: u.Login, ID: timeUUID(u.ID), Format: u.Format, Alt: u.Alt, Blurhash: u.BlurHash,
		Spare: u.Spare, Post: store.IDText(u.Post), Position: u.Position,
	}
}

func (r uploadRow) upload() blog.Upload {
	return blog.Upload{
		Login: r.Login, ID: blog.IDFromUUID(r.ID), Format: r.Format, Alt: r.Alt, BlurHash: r.Blurhash,
		Spare: r.Spare, Post: store.PostID(r.Post), Position: r.Position,
	}
}

// AddUpload implements store.Uploads. It is written at the earliest time, so that any change to it wins.
func (s *Store) AddUpload(ctx context.Context, upload blog.Upload, data []byte) error {
	return s.write(ctx, insertUpload.withRow(rowOfUpload(upload), qb.M{"data": data, "at": 1}))
}

// Uploads implements store.Uploads.
func (s *Store) Uploads(ctx context.Context, login blog.Login, since time.Time) ([]blog.Upload, error) {
	return listAs(ctx, s, selectUploads.with(qb.M{"login": login, "id": gocql.MaxTimeUUID(since)}), uploadRow.upload)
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

// ClaimUpload implements store.Uploads.
func (s *Store) ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (bool, error) {
	obstacle, err := s.transact(ctx, claimUpload.with(qb.M{"login": login, "id": timeUUID(id), "claim": claim}))
	if err != nil {
		return false, err
	}
	return obstacle == nil || obstacle["claim"] == claim, nil
}

// ReleaseUpload implements store.Uploads.
func (s *Store) ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error {
	_, err := s.transact(ctx, releaseUpload.with(qb.M{"login": login, "id": timeUUID(id), "claim": claim}))
	return err
}

// AttachUpload implements store.Uploads.
func (s *Store) AttachUpload(ctx context.Context, upload blog.Upload) error {
	upload.Alt, upload.BlurHash = "", ""
	return s.write(ctx, attachUpload.withRow(rowOfUpload(upload), qb.M{"data": []byte{}, "at": time.Now().UnixMicro()}))
}

// DeleteUpload implements store.Uploads.
func (s *Store) DeleteUpload(ctx context.Context, login blog.Login, id blog.ID) error {
	return s.write(ctx, deleteUpload.with(qb.M{"login": login, "id": timeUUID(id), "at": deletedForGood}))
}

// ExpireUploads implements store.Uploads. Their TTL does that.
func (*Store) ExpireUploads(context.Context, time.Time) error { return nil }
