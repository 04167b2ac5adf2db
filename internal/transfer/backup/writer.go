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
	tally Tally
}

func newWriter(out io.Writer) *writer {
	w := &writer{out: bufio.NewWriterSize(out, 64<<10), sum: sha256.New()}
	w.body = io.MultiWriter(w.out, w.sum)
	fmt.Fprintf(w.body, "%s%d\n", signature, version) // It only fills the buffer.
	return w
}

func (w *writer) write(r record) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tally.add(r)
	if err := json.NewEncoder(w.body).Encode(map[string]record{r.kind(): r}); err != nil {
		return err
	}
	withFiles, ok := r.(carrier)
	if !ok {
		return nil
	}
	for _, data := range withFiles.carried() {
		if _, err := w.body.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// finish writes the checksum, without which no reader takes the file.
func (w *writer) finish() error {
	if _, err := w.out.WriteString(checksumLine(w.sum)); err != nil {
		return err
	}
	return w.out.Flush()
}

func checksumLine(sum hash.Hash) string { return fmt.Sprintf("%s%x\n", checksumLabel, sum.Sum(nil)) }
