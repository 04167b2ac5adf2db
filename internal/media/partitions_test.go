package media_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// meteredStore counts what goes into an author's partition, and what goes ahead of it.
type meteredStore struct {
	store.Store
	store.Chunks
	mutations, carried, ahead *atomic.Int64
}

func newMeteredStore(t *testing.T) meteredStore {
	database := testenv.OpenCassandra(t, testenv.Keyspace(t))
	return meteredStore{database, database, new(atomic.Int64), new(atomic.Int64), new(atomic.Int64)}
}

func (m meteredStore) OwnStore() store.OwnStore { return store.OwnStore{Chunks: m} }

func (m meteredStore) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	m.mutations.Add(1)
	for _, file := range files {
		m.carried.Add(int64(len(file.Data)))
	}
	return m.Store.AddPost(ctx, post, files)
}

func (m meteredStore) WriteObject(ctx context.Context, key string, data io.Reader) error {
	m.ahead.Add(1)
	return m.Chunks.WriteObject(ctx, key, data)
}

func TestANewAuthorsPhotoIsOneMutationWithItsOriginal(t *testing.T) {
	database := newMeteredStore(t)
	s := siteOn(t, database, media.Config{})
	_, err := s.Accounts.AddWithoutPassword(t.Context(), "ada")
	testenv.Check(t, err)
	// It is as long as a phone's, and quicker to decode.
	photo := append(testenv.Photo(t, 1, 640, 480), make([]byte, 5<<20)...)
	made, err := s.Posts.Create(t.Context(), "ada", post.Draft{Uploads: [][]byte{photo}})
	testenv.Check(t, err)
	if want := int64(made.Bytes() + len(photo)); database.mutations.Load() != 1 || database.ahead.Load() != 0 || database.carried.Load() != want {
		t.Errorf("%d writes carried %d of %d bytes, and %d files went ahead", database.mutations.Load(), database.carried.Load(), want, database.ahead.Load())
	}
}

func TestAnAuthorsPartitionStaysBoundedAcrossInstances(t *testing.T) {
	database := newMeteredStore(t)
	instances := []*testSite{siteOn(t, database, media.Config{}), siteOn(t, database, media.Config{})}
	data := bytes.Repeat([]byte("a photo "), 500_000)
	instances[0].insert("ada", data)
	testenv.Check(t, errors.Join(testenv.Concurrently(4, func(i int) error {
		for range 10 {
			made, files := draft("ada", data)
			if err := instances[i%2].Posts.Insert(t.Context(), made, files); err != nil {
				return err
			}
		}
		return nil
	})...))
	if carried := database.carried.Load(); carried < 80e6 || carried > 130e6 {
		t.Errorf("of 164 MB, %d bytes are in the author's partition", carried)
	}
	last := instances[1].insert("ada", data)
	instances[0].wantFiles(last, data)
}

func TestChunksHoldAFileOfSeveralSectionsUntilItsPostGoes(t *testing.T) {
	s := siteOn(t, newMeteredStore(t), media.Config{})
	const section = 32 << 20
	data := bytes.Repeat([]byte("0123456789a"), section/10)
	made := s.insert("ada", data)
	s.wantFiles(made, data)
	part, err := s.stores.Read(t.Context(), made, blog.FileID{Rendition: blog.Full}, blog.Range{Offset: section - 3, Length: 7})
	testenv.Check(t, err)
	if !bytes.Equal(part, data[section-3:section+4]) {
		t.Errorf("across two sections: read %q", part)
	}
	s.wantSwept(media.Sweep{Before: tomorrow()}, 0)

	orphan, files := draft("ada", []byte("orphan"))
	orphan.Images[0].Name = blog.ID(orphan.ID)
	testenv.Check(t, s.stores.Put(t.Context(), orphan, files))
	s.wantSwept(media.Sweep{Before: tomorrow(), OnlyDeleted: true}, 0)
	s.wantSwept(media.Sweep{Before: tomorrow()}, 2)

	testenv.Check(t, s.Posts.Delete(t.Context(), blog.Operator, "ada", made.ID))
	keys, err := s.Store.OwnStore().Chunks.ObjectKeys(t.Context(), "", 9)
	testenv.Check(t, err)
	rest, err := s.stores.Read(t.Context(), made, blog.FileID{Rendition: blog.Full}, blog.Range{Offset: section, Length: 1})
	testenv.Check(t, err)
	if len(keys)+len(rest) > 0 {
		t.Errorf("a deletion left %q and %q", keys, rest)
	}
}
