package jobs

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"sync/atomic"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/photo"
	"github.com/img2web/img2web/internal/transfer/importer"
)

const (
	// A running import stores its progress at each beat, and is taken for dead once it is silentFor so long.
	beat      = time.Second
	silentFor = 15 * time.Second
)

// job is one import, from the first byte of its upload to its outcome.
type job struct {
	service *Service
	// id is random, and never 0.
	id       int64
	importID blog.ID
	author   blog.Login
	// ctx is not the request's, as the job outlives that and must not read through its cache.
	ctx      context.Context
	stop     context.CancelCauseFunc
	progress atomic.Pointer[Status]
	// isEnding is set before its outcome is stored, and released is closed after.
	isEnding atomic.Bool
	released chan struct{}
}

func newJob(s *Service, author blog.Login) *job {
	j := &job{service: s, id: rand.Int64() | 1, importID: blog.NewID(s.config.Now()), author: author, released: make(chan struct{})} //nolint:gosec // It must differ, but is no secret.
	j.ctx, j.stop = context.WithCancelCause(context.Background())
	j.progress.Store(&Status{ID: j.importID, State: Running, Uploading: true})
	return j
}

// claim makes this the author's import, and returns the status of the one before.
func (j *job) claim(ctx context.Context) (before Status, err error) {
	stored, err := j.service.read(ctx, j.author)
	if err != nil {
		return before, err
	}
	if before = j.service.judge(stored, false); before.State == Running {
		return before, errRunning
	}
	return before, j.write(ctx, *j.progress.Load(), stored.job)
}

// keepAlive stores the progress until finish is called with the last status, which ends the job.
func (j *job) keepAlive() (finish func(Status)) {
	ended := make(chan struct{})
	go func() {
		ticker := time.NewTicker(beat)
		defer ticker.Stop()
		for {
			select {
			case <-ended:
				return
			case <-ticker.C:
				j.beat()
			}
		}
	}()
	return func(status Status) {
		j.isEnding.Store(true)
		defer j.service.release(j)
		ended <- struct{}{} // This waits for a beat that is under way.
		removed := os.RemoveAll(j.folder())
		if err := errors.Join(removed, j.update(status)); err != nil {
			j.service.config.Log.Warn("could not end an import cleanly", "login", j.author, "error", err)
		}
	}
}

// beat stops the job if another has taken its place, or its author may post no more.
// A store that does not answer is left for the import to meet.
func (j *job) beat() {
	_ = os.Chtimes(j.folder(), time.Time{}, time.Now()) // This keeps Tidy away, if the folder has been made.
	if err := j.update(*j.progress.Load()); errors.Is(err, errRunning) {
		j.stop(err)
	}
	user, err := j.service.config.Importer.Accounts.Get(j.ctx, j.author, blog.UnknownLogin)
	if blog.CodeOf(err) == blog.UnknownLogin || err == nil && !user.IsActive() {
		j.stop(blog.Errorf(blog.Suspended, "the import was stopped, as its account was suspended or deleted"))
	}
}

// update stores a status even if the job has been stopped. It fails with errRunning if the record is no longer the job's.
func (j *job) update(status Status) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.ctx), silentFor)
	defer cancel()
	return j.write(ctx, status, j.id)
}

func (j *job) work(archives []importer.Archive, visibility blog.Visibility) Status {
	select {
	case j.service.working <- struct{}{}:
		defer func() { <-j.service.working }()
	case <-j.ctx.Done():
		return outcomeOf(&importer.Summary{ID: j.importID}, context.Cause(j.ctx))
	}
	config := j.service.config.Importer
	config.ID, config.Visibility = j.importID, visibility
	config.Scratch, config.Memory, config.MaxEntries = j.folder(), readAhead, maxEntries
	config.Progress = func(soFar *importer.Summary) { j.progress.Store(new(progressOf(soFar))) }
	summary, err := importer.RunArchives(photo.InBackground(j.ctx), config, j.author, archives)
	if err != nil && j.ctx.Err() != nil {
		err = context.Cause(j.ctx)
	}
	if code := blog.CodeOf(err); code == blog.Internal || code == blog.Unavailable {
		j.service.config.Log.Warn("an import stopped early", "login", j.author, "error", err)
	}
	return outcomeOf(cmp.Or(summary, &importer.Summary{ID: j.importID}), err)
}
