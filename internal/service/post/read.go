package post

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/cache"
)

const (
	// A batch is atomic but not isolated: a post's row can show a moment before its bytes.
	missingFileAttempts = 4
	missingFilePause    = 25 * time.Millisecond

	// leastPiece is the least that a Reader asks its store for.
	leastPiece = 256 << 10
	// MostPiece is the most that a Reader holds.
	MostPiece = 4 << 20
	// playedPiece takes its place for a clip that is being played, which many may be for minutes.
	playedPiece = 512 << 10
)

// File returns all of a file that the post has. It fails with blog.NotFound if the post has been deleted since it was read.
func (s *Service) File(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error) {
	return s.readPart(ctx, post, file, blog.Range{Length: int64(post.Format(file).Bytes)})
}

func (s *Service) readPart(ctx context.Context, post *blog.Post, file blog.FileID, part blog.Range) ([]byte, error) {
	if file.Rendition == blog.Original && post.Images[file.Position].IsUnchanged() {
		file.Rendition = blog.Full
	}
	for attempt := 1; ; attempt++ {
		data, err := s.config.Media.Read(ctx, post, file, part)
		if err != nil {
			return nil, err
		}
		if int64(len(data)) == part.Length {
			return data, nil
		}
		if post, err = s.stillStored(ctx, post); err != nil {
			return nil, err
		}
		switch {
		case attempt < missingFileAttempts:
			time.Sleep(missingFilePause)
		case len(data) == 0 && part.Offset == 0:
			return nil, lost(post, file, blog.ErrMissing)
		default:
			return nil, lost(post, file, blog.ErrDamaged)
		}
	}
}

func lost(post *blog.Post, file blog.FileID, how error) error {
	return blog.Outage("the image store", fmt.Errorf("%s is %w in %s", post.Path(file), how, post.MediaOf(file)))
}

// stillStored reads the post again.
func (s *Service) stillStored(ctx context.Context, post *blog.Post) (*blog.Post, error) {
	if post.ID.IsZero() {
		return nil, errNoPost
	}
	author, err := s.config.Accounts.Find(cache.Bypass(ctx), post.Author)
	if err != nil {
		return nil, err
	}
	stored, err := s.stored(ctx, post.Author, post.ID)
	if err != nil {
		return nil, err
	}
	if stored.Deleted || !author.Exists() {
		return nil, errNoPost
	}
	return stored, nil
}

// Reader reads a stored file in pieces. They start small and grow, so that a
// caller who wants only a part costs the store little more than that.
type Reader struct {
	read         func(blog.Range) ([]byte, error)
	size, offset int64
	mostPiece    int64
	// piece begins at offset. run is how much has been fetched so far.
	piece []byte
	run   int64
	err   error
}

// Open returns a Reader of a file that the post has. It reads nothing yet, and needs no closing.
func (s *Service) Open(ctx context.Context, post *blog.Post, file blog.FileID) *Reader {
	read := func(part blog.Range) ([]byte, error) { return s.readPart(ctx, post, file, part) }
	return &Reader{read: read, size: int64(post.Format(file).Bytes), mostPiece: MostPiece}
}

// growth is how many times a piece goes into what was read before it.
const growth = 4

// Whole says that all will be read, and so in the largest pieces.
func (r *Reader) Whole() *Reader {
	r.run = growth * MostPiece
	return r
}

// Err returns why a read has failed, if one has.
func (r *Reader) Err() error { return r.err }

// Fill fetches the next piece, unless it is there.
func (r *Reader) Fill() error {
	if r.err != nil {
		return r.err
	}
	if len(r.piece) == 0 && r.offset < r.size {
		length := min(max(leastPiece, r.run/growth), r.mostPiece)
		// It ends where one of the database's chunks does, so that none is read twice.
		length = min(length-(r.offset+length)%leastPiece, r.size-r.offset)
		r.piece, r.err = r.read(blog.Range{Offset: r.offset, Length: length})
		r.run += length
	}
	return r.err
}

func (r *Reader) Read(p []byte) (int, error) {
	if err := r.Fill(); err != nil {
		return 0, err
	}
	if len(r.piece) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.piece)
	r.offset += int64(n)
	if r.piece = r.piece[n:]; len(r.piece) == 0 {
		r.piece = nil
	}
	return n, nil
}

// Seek implements io.Seeker.
func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.offset
	case io.SeekEnd:
		offset += r.size
	}
	if offset < 0 {
		return 0, errors.New("a seek to before the start of a file")
	}
	if offset != r.offset {
		r.offset, r.piece = offset, nil
	}
	return offset, nil
}
