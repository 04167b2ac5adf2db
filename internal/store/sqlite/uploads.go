package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const uploadColumns = "login, id, content_type, width, height, bytes, alt, blurhash, spare, post, position"

func scanUpload(rows *sql.Rows) (u blog.Upload, err error) {
	var post string
	err = rows.Scan(&u.Login, (*idColumn)(&u.ID), &u.ContentType, &u.Width, &u.Height, &u.Bytes, &u.Alt, &u.BlurHash, &u.Spare, &post, &u.Position)
	u.Post = store.PostID(post)
	return u, err
}

// AddUpload implements store.Uploads.
func (s *Store) AddUpload(ctx context.Context, u blog.Upload, data []byte) error {
	return s.add(ctx, withPictures(len(data)), "INSERT INTO uploads ("+uploadColumns+", data) SELECT ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? WHERE "+notDeleted+" ON CONFLICT DO NOTHING",
		u.Login, u.ID.SortKey(), u.ContentType, u.Width, u.Height, u.Bytes, u.Alt, u.BlurHash, u.Spare, store.IDText(u.Post), u.Position, data)
}

// Uploads implements store.Uploads.
func (s *Store) Uploads(ctx context.Context, login blog.Login, since time.Time) ([]blog.Upload, error) {
	return list(ctx, s, scanUpload, "SELECT "+uploadColumns+" FROM uploads WHERE login = ? AND id > ? ORDER BY id", login, blog.PostIDAt(since, [8]byte{}).SortKey())
}

// UploadData implements store.Uploads.
func (s *Store) UploadData(ctx context.Context, login blog.Login, id blog.ID) ([]byte, error) {
	data, _, err := get(ctx, s, scanValue[[]byte], "SELECT data FROM uploads WHERE login = ? AND id = ?", login, id.SortKey())
	return data, err
}

// DescribeUpload implements store.Uploads.
func (s *Store) DescribeUpload(ctx context.Context, u blog.Upload) error {
	return s.exec(ctx, "UPDATE uploads SET alt = ? WHERE login = ? AND id = ? AND post = ''", u.Alt, u.Login, u.ID.SortKey())
}

// ClaimUpload implements store.Uploads.
func (s *Store) ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (bool, error) {
	return s.write(ctx, essential, `
		INSERT INTO upload_claims SELECT login, id, ?3 FROM uploads WHERE login = ?1 AND id = ?2
		ON CONFLICT DO UPDATE SET claim = ?3 WHERE claim = ?3`, login, id.SortKey(), claim)
}

// ReleaseUpload implements store.Uploads.
func (s *Store) ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error {
	return s.exec(ctx, "DELETE FROM upload_claims WHERE login = ? AND id = ? AND claim = ?", login, id.SortKey(), claim)
}

// AttachUpload implements store.Uploads.
func (s *Store) AttachUpload(ctx context.Context, u blog.Upload) error {
	return s.exec(ctx, "UPDATE uploads SET post = ?, position = ?, alt = '', blurhash = '', data = x'' WHERE login = ? AND id = ?",
		store.IDText(u.Post), u.Position, u.Login, u.ID.SortKey())
}

// DeleteUpload implements store.Uploads.
func (s *Store) DeleteUpload(ctx context.Context, login blog.Login, id blog.ID) error {
	return s.exec(ctx, "DELETE FROM uploads WHERE login = ? AND id = ?", login, id.SortKey())
}

// ExpireUploads implements store.Uploads.
func (s *Store) ExpireUploads(ctx context.Context, before time.Time) error {
	return s.deleteInBatches(ctx, "DELETE FROM uploads WHERE rowid IN (SELECT rowid FROM uploads WHERE id < ? LIMIT 1)", blog.PostIDAt(before, [8]byte{}).SortKey())
}
