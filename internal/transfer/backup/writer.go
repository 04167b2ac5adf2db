package backup

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"sync"
)

// writer encodes records. Its write is safe to call concurrently.
type writer struct {
	mu    sync.Mutex
	out   *bufio.Writer
	sum   hash.Hash
	body  io.Writer
	mark  []byte
	tally Tally
}

func newWriter(out io.Writer, mark []byte) *writer {
	w := &writer{out: bufio.NewWriterSize(out, 64<<10), sum: sha256.New(), mark: mark}
	w.body = io.MultiWriter(w.out, w.sum)
	fmt.Fprintf(w.body, "%s%d\n", signature, version) // It only fills the buffer.
	return w
}

func (w *writer) write(r record) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.writeLine(firstCopy, r); err != nil {
		return err
	}
	if withFiles, ok := r.(carrier); ok {
		if err := withFiles.writeFiles(w.body); err != nil {
			return err
		}
	}
	w.tally.add(r)
	return w.writeLine(secondCopy, r)
}

func (w *writer) writeLine(which byte, r record) error {
	encoded, err := json.Marshal(map[string]record{r.kind(): r})
	if err != nil {
		return err
	}
	_, err = w.body.Write(encodeLine(w.mark, which, encoded))
	return err
}

// finish writes the checksum, without which a reader takes the file only to salvage it.
func (w *writer) finish() error {
	if _, err := w.out.WriteString(checksumLine(w.sum)); err != nil {
		return err
	}
	return w.out.Flush()
}

func checksumLine(sum hash.Hash) string { return fmt.Sprintf("%s%x\n", checksumLabel, sum.Sum(nil)) }
