package sqlite

import (
	"crypto/rand"
	"errors"
	"io"
	"os"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ReserveName is the name of a file beside the database that holds no data. Even a deletion
// needs room on the disk, so this keeps some from posts, and from other programs.
const ReserveName = "reserve"

// reserve is that file's path. Processes that share a database share it, so its size is not remembered.
type reserve string

func (r reserve) size() int64 {
	info, err := os.Stat(string(r))
	if err != nil {
		return 0
	}
	return info.Size()
}

// grow keeps what it got if it fails. The bytes are random, since some file systems compress.
func (r reserve) grow(size int64) error {
	lacking := size - r.size()
	if lacking <= 0 {
		return nil
	}
	file, err := os.OpenFile(string(r), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, rand.Reader, lacking)
	return errors.Join(err, file.Close())
}

func (r reserve) shrink(size int64) error {
	if r.size() <= size {
		return nil
	}
	return os.Truncate(string(r), size)
}

// spend calls try, and again while that finds the disk full, each time with more of the reserve given up. It keeps so many bytes.
func (r reserve) spend(keep int64, try func() error) error {
	for step := int64(256 << 10); ; step *= 2 {
		err := try()
		if !isFull(err) || r.size() <= keep {
			return err
		}
		if err := r.shrink(max(keep, r.size()-step)); err != nil {
			return err
		}
	}
}

func isFull(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == codes.SQLITE_FULL || failure.Code() == codes.SQLITE_IOERR_SHMSIZE)
}
