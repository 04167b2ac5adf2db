// Package jobs runs the imports that members send to the server. An archive
// waits on the disk of the instance that received it. Its status is in the
// store, where every instance reads it and where it keeps a user to one at a time.
package jobs

import (
	"context"
	"io"
	"iter"
	"log/slog"
	"sync"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/work"
	"github.com/img2web/img2web/internal/service/post"
	"github.com/img2web/img2web/internal/transfer/importer"
)

// The bounds on one instance.
const (
	// maxHeld archives are on its disk, and maxWorking of them are being read.
	maxHeld    = 8
	maxWorking = 2
	// readAhead is the memory for the pictures that one import has read and not yet posted.
	readAhead  = 64 << 20
	maxEntries = 100_000
)

// Config is what a Service needs.
type Config struct {
	Store Store
	// Importer has the site's services. The rest of it is set for each import.
	Importer importer.Config
	Posts    *post.Service
	Work     *work.Queue
	// Limit is the most bytes that one import may send.
	Limit int64
	// Folder is where archives wait; empty means the system's temporary folder.
	Folder string
	// Alone says that no other server uses the store or the folder, so that
	// whatever this one does not know of is left from before its start.
	Alone bool
	Now   func() time.Time
	Log   *slog.Logger
}

// Service runs imports.
type Service struct {
	config  Config
	working chan struct{}
	running sync.WaitGroup

	mu      sync.Mutex
	held    map[blog.Login]*job
	stopped bool
}

// New returns a Service. It must be closed before its store is.
func New(config Config) *Service {
	return &Service{config: config, working: make(chan struct{}, maxWorking), held: map[blog.Login]*job{}}
}

// Limit is the most bytes that one import may send.
func (s *Service) Limit() int64 { return s.config.Limit }

// Close stops the imports, and returns once they have stored that.
func (s *Service) Close() {
	s.mu.Lock()
	s.stopped = true
	for _, j := range s.held {
		j.stop(errCutShort)
	}
	s.mu.Unlock()
	s.running.Wait()
}

var errRunning = blog.Errorf(blog.ImportRunning, "you have an import running; send the next when it has ended")

// Upload is one part of an archive, on its way from a client.
type Upload struct {
	// Name is the client's name for it, which is only shown.
	Name string
	Data io.Reader
}

// Request is an import as a client sends it.
type Request struct {
	Uploads iter.Seq2[Upload, error]
	// Visibility gives importer.Config's. It is asked last, since a form may have it after its files.
	Visibility func() (blog.Visibility, error)
}

// Start stores the uploads, and returns while they are imported. If it fails,
// the author's status is what it was, unless they have left and cannot be told.
func (s *Service) Start(ctx context.Context, author blog.Login, request Request) (Status, error) {
	// Someone who has seen their last import end must not find it still held.
	if last := s.heldFor(author); last != nil && last.isEnding.Load() {
		<-last.released
	}
	j, err := s.hold(author)
	if err != nil {
		return Status{}, err
	}
	before, err := j.claim(ctx)
	if err != nil {
		s.release(j)
		return Status{}, err
	}
	finish := j.keepAlive()
	archives, err := j.receive(request.Uploads)
	if err != nil {
		if ctx.Err() != nil {
			before = j.progress.Load().failing(errCutOff.Error())
		}
		finish(before)
		return Status{}, err
	}
	visibility, err := request.Visibility()
	if err != nil {
		finish(before)
		return Status{}, err
	}
	started := Status{ID: j.importID, State: Running}
	j.progress.Store(&started)
	_ = j.update(started) // The next beat stores it too, and deals with a failure.
	go func() { finish(j.work(archives, visibility)) }()
	return started, nil
}

// Status returns the author's latest import.
func (s *Service) Status(ctx context.Context, author blog.Login) (Status, error) {
	// A job that ends between the two steps was held at the first, and one that starts is at the second.
	wasHeld := s.heldFor(author) != nil
	stored, err := s.read(ctx, author)
	if err != nil {
		return Status{}, err
	}
	return s.judge(stored, wasHeld || s.heldFor(author) != nil), nil
}

// judge fails a running import whose server is gone.
func (s *Service) judge(stored record, isHeldHere bool) Status {
	if stored.State == Running && !isHeldHere && (s.config.Alone || s.config.Now().Sub(stored.Beat) > silentFor) {
		return stored.failing(errCutShort.Error())
	}
	return stored.Status
}

func (s *Service) heldFor(author blog.Login) *job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[author]
}

func (s *Service) hold(author blog.Login) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.held[author] != nil:
		return nil, errRunning
	case s.stopped || len(s.held) >= maxHeld:
		return nil, blog.Errorf(blog.Unavailable, "the server cannot take another import at the moment; try again later")
	}
	s.held[author] = newJob(s, author)
	s.running.Add(1)
	return s.held[author], nil
}

func (s *Service) release(j *job) {
	j.stop(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.held, j.author)
	close(j.released)
	s.running.Done()
}
