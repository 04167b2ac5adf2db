package media

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// A size that is made when it is first asked for is in no post's row. So its
// file begins with its length and its checksum, which is part of the stored formats.
type sizeHeader struct {
	Bytes uint32
	Sum   blog.Checksum
}

// sizeGuess lets one read take the header and most sizes whole.
const sizeGuess = 512 << 10

// KeptSize implements post.Media.
func (s *Stores) KeptSize(ctx context.Context, post *blog.Post, file blog.FileID) ([]byte, error) {
	start, err := s.Read(ctx, post, file, blog.Range{Length: sizeGuess})
	if err != nil {
		return nil, err
	}
	var header sizeHeader
	headerBytes := binary.Size(header)
	if len(start) < headerBytes {
		return nil, nil
	}
	if _, err := binary.Decode(start, binary.BigEndian, &header); err != nil {
		return nil, err
	}
	var rest []byte
	if lacking := int64(headerBytes-len(start)) + int64(header.Bytes); len(start) == sizeGuess && lacking > 0 && lacking <= blog.MaxUploadBytes {
		if rest, err = s.Read(ctx, post, file, blog.Range{Offset: sizeGuess, Length: lacking}); err != nil {
			return nil, err
		}
	}
	data := slices.Concat(start[headerBytes:], rest)
	if data = data[:min(len(data), int(header.Bytes))]; blog.ChecksumOf(data) != header.Sum {
		return nil, nil
	}
	return data, nil
}

// KeepSize implements post.Media.
func (s *Stores) KeepSize(ctx context.Context, post *blog.Post, file blog.FileID, data []byte) error {
	store, err := s.storeOf(post, file)
	if err != nil {
		return err
	}
	header, err := binary.Append(nil, binary.BigEndian, sizeHeader{uint32(len(data)), blog.ChecksumOf(data)})
	if err != nil {
		return err
	}
	return store.write(ctx, keyOf(post, file), "application/octet-stream", len(data), io.MultiReader(bytes.NewReader(header), bytes.NewReader(data)))
}

// CacheStore implements post.Media.
func (s *Stores) CacheStore() string {
	if s.primary.isDatabase() {
		return blog.InOwnStore
	}
	return s.primary.String()
}
