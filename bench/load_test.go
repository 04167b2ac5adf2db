//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/testenv"
)

// The load generator shares the processors with what it measures, so it sends
// ready-made bytes over plain connections.

func get(path, token string) []byte {
	return fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n\r\n", path, token)
}

func upload(image []byte, token string) []byte {
	return fmt.Appendf(nil, "POST /post?caption=From+the+benchmark HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: image/png\r\nContent-Length: %d\r\n\r\n%s", token, len(image), image)
}

type connection struct {
	net.Conn
	answers *bufio.Reader
	b       *testing.B
}

func dial(b *testing.B, address string) *connection {
	opened, err := new(net.Dialer).DialContext(b.Context(), "tcp", address)
	testenv.Check(b, err)
	return &connection{Conn: opened, answers: bufio.NewReaderSize(opened, 64<<10), b: b}
}

// exchange fails the benchmark on any answer but 200.
func (c *connection) exchange(request []byte) bool {
	_, err := c.Write(request)
	var answer *http.Response
	if err == nil {
		answer, err = http.ReadResponse(c.answers, nil) //nolint:bodyclose // It is read to its end beneath the Body.
	}
	if err == nil && answer.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(answer.Body)
		err = fmt.Errorf("%s: %s", answer.Status, body)
	}
	if err == nil {
		err = c.skipBody(answer)
	}
	if err != nil {
		c.b.Error(err)
		return false
	}
	if answer.Close { // nginx closes a connection after 1,000 requests.
		c.Close()
		*c = *dial(c.b, c.RemoteAddr().String())
	}
	return true
}

// skipBody copies nothing if it knows the length.
func (c *connection) skipBody(answer *http.Response) (err error) {
	if answer.ContentLength >= 0 {
		_, err = c.answers.Discard(int(answer.ContentLength))
	} else {
		_, err = io.Copy(io.Discard, answer.Body)
	}
	return err
}

// timed returns how long one exchange takes.
func (c *connection) timed(request []byte) time.Duration {
	began := time.Now()
	c.exchange(request)
	return time.Since(began)
}

// load is requests to draw from at random, and where to send them.
type load struct {
	address     string
	requests    [][]byte
	connections int
	// If there are pictures, the nth request is followed by the nth of them, sent to picturesAt, and all count as one.
	pictures   [][][]byte
	picturesAt string
}

func (l load) onEachConnection(b *testing.B, work func(send func(request int) bool)) {
	var senders sync.WaitGroup
	for range l.connections {
		c := dial(b, l.address)
		forPictures := c
		if l.pictures != nil && l.picturesAt != l.address {
			forPictures = dial(b, l.picturesAt)
		}
		senders.Go(func() {
			defer func() { c.Close(); forPictures.Close() }()
			work(func(request int) bool {
				ok := c.exchange(l.requests[request])
				if l.pictures != nil {
					for _, picture := range l.pictures[request] {
						ok = ok && forPictures.exchange(picture)
					}
				}
				return ok
			})
		})
	}
	senders.Wait()
	if b.Failed() {
		b.FailNow()
	}
}

// eachOnce sends every request, and returns how long that took.
func (l load) eachOnce(b *testing.B) time.Duration {
	var next atomic.Int64
	began := time.Now()
	l.onEachConnection(b, func(send func(int) bool) {
		for i := next.Add(1) - 1; i < int64(len(l.requests)) && !b.Failed(); i = next.Add(1) - 1 {
			send(int(i))
		}
	})
	return time.Since(began)
}

// saturate sends each request as soon as the last is answered.
func (l load) saturate(b *testing.B, duration time.Duration) (answered int, took time.Duration) {
	var count atomic.Int64
	began := time.Now()
	l.onEachConnection(b, func(send func(int) bool) {
		for time.Since(began) < duration && send(rand.IntN(len(l.requests))) {
			count.Add(1)
		}
	})
	return int(count.Load()), time.Since(began)
}

const maxLatency = 15 * time.Second

// pace sends at a fixed rate. A latency runs from when its request was due, so
// time spent waiting behind a slow one counts.
func (l load) pace(b *testing.B, perSecond int, duration time.Duration) []time.Duration {
	latencies := make([]time.Duration, perSecond*int(duration/time.Second))
	var next atomic.Int64
	began := time.Now().Add(50 * time.Millisecond)
	l.onEachConnection(b, func(send func(int) bool) {
		for i := next.Add(1) - 1; i < int64(len(latencies)); i = next.Add(1) - 1 {
			due := began.Add(time.Duration(i) * time.Second / time.Duration(perSecond))
			time.Sleep(time.Until(due))
			if !send(rand.IntN(len(l.requests))) {
				return
			}
			if latencies[i] = time.Since(due); latencies[i] > maxLatency {
				b.Errorf("%s cannot keep up with %d requests a second", l.address, perSecond)
				return
			}
		}
	})
	return latencies
}

func percentile(latencies []time.Duration, percent int) float64 {
	slices.Sort(latencies)
	return float64(latencies[(len(latencies)-1)*percent/100]) / float64(time.Millisecond)
}

func megabytes(bytes int64) float64 { return float64(bytes) / 1e6 }
