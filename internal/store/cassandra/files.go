package cassandra

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/scylladb/gocqlx/v2/qb"
	"github.com/scylladb/gocqlx/v2/table"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

const (
	// chunksPerSection keeps a partition at 32 MiB, however large the file.
	chunksPerSection = 128
	chunksAtOnce     = 4
)

var (
	filesTable  = table.New(table.Metadata{Name: "files", Columns: []string{"name", "bytes", "written"}, PartKey: []string{"name"}})
	chunksTable = table.New(table.Metadata{
		Name:    "file_chunks",
		Columns: []string{"name", "section", "chunk", "data"},
		PartKey: []string{"name", "section"},
		SortKey: []string{"chunk"},
	})

	insertObject       = cql(filesTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectObject       = cql(filesTable.Get("bytes", "written"))
	deleteObject       = cql(filesTable.DeleteBuilder().TimestampNamed("at").ToCql())
	selectObjects      = cql(qb.Select("files").Columns("name").LimitNamed("limit").ToCql())
	selectObjectsAfter = cql(qb.Select("files").Columns("name").Where(qb.Token("name").Gt()).LimitNamed("limit").ToCql())

	insertChunk   = cql(chunksTable.InsertBuilder().TimestampNamed("at").ToCql())
	selectChunks  = cql(chunksTable.SelectBuilder("chunk", "data").Where(qb.GtOrEqNamed("chunk", "first"), qb.LtOrEqNamed("chunk", "last")).ToCql())
	deleteSection = cql(qb.Delete(chunksTable.Name()).TimestampNamed("at").Where(qb.Eq("name"), qb.Eq("section")).ToCql())
)

type objectRow struct{ Bytes, Written int64 }

type chunkRow struct {
	Chunk int
	Data  uncopied
}

// OwnStore implements store.Store.
func (s *Store) OwnStore() store.OwnStore { return store.OwnStore{Chunks: s} }

// WriteObject implements store.Chunks. The file's row claims each section before
// any of its chunks is written, so that what a failure leaves can be found and removed.
func (s *Store) WriteObject(ctx context.Context, key string, data io.Reader) error {
	at := time.Now().UnixMicro()
	record := func(bytes, at int64) error {
		return s.write(ctx, insertObject.with(qb.M{"name": key, "bytes": bytes, "written": at, "at": at}))
	}
	var written int64
	for section := 0; ; section++ {
		if err := record(written+1, at+int64(section)); err != nil {
			return err
		}
		bytes, err := s.writeSection(ctx, key, section, data, at)
		if err != nil {
			return err
		}
		if written += bytes; bytes < chunksPerSection*store.ChunkBytes {
			return record(written, at+int64(section)+1)
		}
	}
}

func (s *Store) writeSection(ctx context.Context, key string, section int, data io.Reader, at int64) (written int64, _ error) {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(chunksAtOnce)
	for n := 0; n < chunksPerSection && ctx.Err() == nil; n++ {
		chunk, err := io.ReadAll(io.LimitReader(data, store.ChunkBytes))
		if err != nil {
			return 0, errors.Join(err, writes.Wait())
		}
		if len(chunk) == 0 {
			return written, writes.Wait()
		}
		written += int64(len(chunk))
		writes.Go(func() error {
			return s.write(ctx, insertChunk.with(qb.M{"name": key, "section": section, "chunk": section*chunksPerSection + n, "data": chunk, "at": at}))
		})
	}
	stopped := ctx.Err()
	return written, cmp.Or(writes.Wait(), stopped)
}

// ReadObject implements store.Chunks. It stops at a chunk that is missing.
func (s *Store) ReadObject(ctx context.Context, key string, part blog.Range) ([]byte, error) {
	first, last := store.ChunksOf(part)
	var chunks [][]byte
	for section := first / chunksPerSection; section <= last/chunksPerSection && first+len(chunks) >= section*chunksPerSection; section++ {
		rows, err := list[chunkRow](ctx, s, selectChunks.with(qb.M{"name": key, "section": section, "first": first, "last": last}))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if row.Chunk == first+len(chunks) {
				chunks = append(chunks, row.Data)
			}
		}
	}
	return store.Cut(store.Join(chunks), int64(first)*store.ChunkBytes, part), nil
}

// Object implements store.Chunks.
func (s *Store) Object(ctx context.Context, key string) (blog.Object, bool, error) {
	row, found, err := get[objectRow](ctx, s, selectObject.with(qb.M{"name": key}))
	return blog.Object{Size: row.Bytes, Modified: time.UnixMicro(row.Written)}, found, err
}

// RemoveObject implements store.Chunks. It is written later than the file was, whatever the clocks say.
func (s *Store) RemoveObject(ctx context.Context, key string) error {
	object, found, err := s.Object(ctx, key)
	if !found {
		return err
	}
	at := max(time.Now().UnixMicro(), object.Modified.UnixMicro()+1)
	for section := range object.Size/(chunksPerSection*store.ChunkBytes) + 1 {
		if err := s.write(ctx, deleteSection.with(qb.M{"name": key, "section": section, "at": at})); err != nil {
			return err
		}
	}
	return s.write(ctx, deleteObject.with(qb.M{"name": key, "at": at}))
}

// ObjectKeys implements store.Chunks.
func (s *Store) ObjectKeys(ctx context.Context, after string, limit int) ([]string, error) {
	page := selectObjectsAfter
	if after == "" {
		page = selectObjects
	}
	return list[string](ctx, s, page.with(qb.M{"name": after, "limit": limit}))
}
