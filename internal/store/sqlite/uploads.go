package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const uploadColumns = "login, id, content_type, width, height, bytes, alt, blurhash, spare, post, position, picture"

func scanUpload(rows *sql.Rows) (u blog.Upload, _ error) {
	var post, picture string
	err := rows.Scan(&u.Login, (*idColumn)(&u.ID), &u.Full.ContentType, &u.Full.Width, &u.Full.Height, &u.Full.Bytes, &u.Alt, &u.BlurHash, &u.Spare, &post, &u.Position, &picture)
	if err != nil {
		return u, err
	}
	u.Post = store.PostID(post)
	return u, store.DecodeUpload(picture, &u)
}

// AddUpload implements store.Uploads. It is refused as a post would be, since its files are on the same disk.
func (s *Store) AddUpload(ctx context.Context, u blog.Upload) error {
	return s.add(ctx, withPictures(0),
		"INSERT INTO uploads ("+uploadColumns+", data) SELECT ?1, ?2, '', 0, 0, 0, ?3, '', ?4, '', 0, ?5, x'' WHERE "+notDeleted+" ON CONFLICT DO NOTHING",
		u.Login, u.ID.SortKey(), u.Alt, u.Spare, store.EncodeUpload(u))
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

// ReplaceUpload implements store.Uploads.
func (s *Store) ReplaceUpload(ctx context.Context, old, u blog.Upload) (bool, error) {
	return s.write(ctx, essential, "UPDATE uploads SET picture = ?4 WHERE login = ?1 AND id = ?2 AND picture IN (?3, ?4)",
		old.Login, old.ID.SortKey(), store.EncodeUpload(old), store.EncodeUpload(u))
}

// ClaimUpload implements store.Uploads.
func (s *Store) ClaimUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) (blog.Claim, error) {
	taken, err := s.write(ctx, essential, "INSERT INTO upload_claims SELECT login, id, ?3 FROM uploads WHERE login = ?1 AND id = ?2 ON CONFLICT DO NOTHING", login, id.SortKey(), claim)
	if err != nil {
		return blog.Denied, err
	}
	if taken {
		return blog.Taken, nil
	}
	_, isHeld, err := get(ctx, s, scanValue[int], "SELECT 1 FROM upload_claims WHERE login = ? AND id = ? AND claim = ?", login, id.SortKey(), claim)
	if !isHeld {
		return blog.Denied, err
	}
	return blog.Held, nil
}

// ReleaseUpload implements store.Uploads.
func (s *Store) ReleaseUpload(ctx context.Context, login blog.Login, id blog.ID, claim string) error {
	return s.exec(ctx, "DELETE FROM upload_claims WHERE login = ? AND id = ? AND claim = ?", login, id.SortKey(), claim)
}

// AttachUpload implements store.Uploads.
func (s *Store) AttachUpload(ctx context.Context, u blog.Upload) error {
	return s.exec(ctx, "UPDATE uploads SET post = ?, position = ?, alt = '', blurhash = '', picture = '', data = x'' WHERE login = ? AND id = ?",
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
