package store

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/img2web/img2web/internal/blog"
)

// OwnStore is where a site keeps the files that no write of a post carries, if it has no folder or bucket. One of the two is set.
type OwnStore struct {
	Folder string
	Chunks Chunks
}

// Chunks holds files of any size by key, each in partitions of its own.
type Chunks interface {
	WriteObject(ctx context.Context, key string, data io.Reader) error
	// ReadObject is like Posts.File.
	ReadObject(ctx context.Context, key string, part blog.Range) ([]byte, error)
	// Object also finds a file whose writing was cut short.
	Object(ctx context.Context, key string) (object blog.Object, found bool, err error)
	RemoveObject(ctx context.Context, key string) error
	// ObjectKeys pages through them all, in an order of the store's own.
	ObjectKeys(ctx context.Context, after string, limit int) ([]string, error)
}

// ChunkBytes is the size of all but a file's last chunk, and so the least that a read of a part takes.
const ChunkBytes = 256 << 10

// ChunksOf returns the numbers of the first and the last chunk that a part lies in.
func ChunksOf(part blog.Range) (first, last int) {
	return int(part.Offset / ChunkBytes), int((part.Offset + part.Length - 1) / ChunkBytes)
}

// Cut returns what there is of a part in some bytes, which begin at an offset in their file.
func Cut(data []byte, offset int64, part blog.Range) []byte {
	data = data[min(part.Offset-offset, int64(len(data))):]
	return data[:min(part.Length, int64(len(data)))]
}

// FileRow is a row of image_data: one chunk of a file that shares its post's write.
type FileRow struct {
	Position int
	// Rendition is the file's, with the chunk's number after the first: full, full.01, full.02.
	Rendition string
	Data      []byte
}

func chunkName(rendition blog.Rendition, chunk int) string {
	if chunk == 0 {
		return string(rendition)
	}
	return fmt.Sprintf("%s.%02d", rendition, min(chunk, 99))
}

// FileRows cuts files into their chunks.
func FileRows(files []blog.File) (rows []FileRow) {
	for _, file := range files {
		for chunk, data := range slices.Collect(slices.Chunk(file.Data, ChunkBytes)) {
			rows = append(rows, FileRow{file.Position, chunkName(file.Rendition, chunk), data})
		}
	}
	return rows
}

// ReadFile implements Posts.File, given a read of the file's rows between two names.
func ReadFile(rendition blog.Rendition, part blog.Range, read func(first, last string) ([][]byte, error)) ([]byte, error) {
	first, last := ChunksOf(part)
	chunks, err := read(chunkName(rendition, first), chunkName(rendition, last))
	if err != nil {
		return nil, err
	}
	if len(chunks) == 0 && first > 0 {
		// A file from before version 3 of the schema is one chunk, of any length.
		first = 0
		if chunks, err = read(string(rendition), string(rendition)); err != nil {
			return nil, err
		}
	}
	return Cut(Join(chunks), int64(first)*ChunkBytes, part), nil
}

// Join puts chunks together, and does not copy one that is alone.
func Join(chunks [][]byte) []byte {
	if len(chunks) == 1 {
		return chunks[0]
	}
	return slices.Concat(chunks...)
}
