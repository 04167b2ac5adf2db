package form

import (
	"net/http"
	"os"
	"sync/atomic"

	"github.com/img2web/img2web/internal/blog"
)

// room bounds the bytes that wait on the disk.
type room struct {
	most int64
	used atomic.Int64
}

// take counts the bytes even if it fails.
func (r *room) take(bytes int) error {
	if r.used.Add(int64(bytes)) > r.most {
		return blog.Errorf(blog.Unavailable, "the server is busy with other uploads; try again shortly")
	}
	return nil
}

// spool holds a body: its start in memory, and any more in a temporary file.
type spool struct {
	room *room
	head []byte
	file *os.File
	// filed is how much has gone to the file.
	filed int64
}

func (s *spool) size() int64 { return int64(len(s.head)) + s.filed }

func (s *spool) Write(data []byte) (_ int, err error) {
	if s.file == nil && len(s.head)+len(data) <= maxUnspooledBody {
		s.head = append(s.head, data...)
		return len(data), nil
	}
	if s.size()+int64(len(data)) > MaxUploadBody {
		return 0, describeBodyError(&http.MaxBytesError{Limit: MaxUploadBody})
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "img2web-upload-"); err != nil {
			return 0, spoolError(err)
		}
		// Where an open file can be removed, not even a crash leaves it behind.
		_ = os.Remove(s.file.Name())
	}
	s.filed += int64(len(data))
	if err := s.room.take(len(data)); err != nil {
		return 0, err
	}
	n, err := s.file.Write(data)
	return n, spoolError(err)
}

func (s *spool) load() ([]byte, error) {
	data := make([]byte, s.size())
	_, err := s.file.ReadAt(data[copy(data, s.head):], 0)
	return data, spoolError(err)
}

func (s *spool) discard() {
	if s.file != nil {
		s.room.used.Add(-s.filed)
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

func spoolError(err error) error { return blog.Outage("the server's temporary folder", err) }

// claim takes room for what is written to it.
type claim struct {
	room  *room
	bytes int64
}

func (c *claim) Write(data []byte) (int, error) {
	c.bytes += int64(len(data))
	return len(data), c.room.take(len(data))
}

func (c *claim) release() { c.room.used.Add(-c.bytes) }
