package importer

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/clip"
	"github.com/img2web/img2web/internal/service/album"
	"github.com/img2web/img2web/internal/service/post"
)

// extraPosters keep the decoders busy while others wait for the store. The
// photo processor bounds the decodes themselves, by CPUs and by memory.
const extraPosters = 4

// diskReaders keep ahead of the decoders. More would only hold pictures in memory.
const diskReaders = 2

// pipeline takes items through two stages: read, and then post or undo.
type pipeline struct {
	config Config
	author blog.Login
	ledger *ledger
	albums *album.Filler
	memory *semaphore.Weighted
}

// job is an item on its way.
type job struct {
	*item
	place int
	// listedAt dates it if nothing else does. It is in the past, and keeps the listing's order.
	listedAt time.Time

	// draft has the files that have been read, and their alt texts.
	draft post.Draft
	// positions has the place of each of those among the pictures.
	positions []int
	// identity is kept only if it is withheld.
	identity fingerprint
	modified time.Time
	// memory is its share of the pipeline's.
	memory int64
	// leftOut is why parts of it are not in its post.
	leftOut []ofFile
	// gaveOriginals is set if it was posted before, and that post has now got its originals.
	gaveOriginals bool
	// err is why it goes no further.
	err error
}

func newPipeline(config Config, author blog.Login, posted *ledger, isRemote bool) *pipeline {
	if !isRemote {
		// The way to a picture in a tgz may lead through hours of video.
		config.Downloads, config.Timeout = diskReaders, math.MaxInt64
	}
	return &pipeline{config: config, author: author, ledger: posted, albums: config.Albums.Filler(author), memory: semaphore.NewWeighted(config.Memory)}
}

// run stops early when ctx ends or the site fails, and still counts each post that was made.
func (p *pipeline) run(ctx context.Context, items []item, summary *Summary) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx = clip.InBackground(ctx)
	read := stage(ctx, p.queue(ctx, items), p.config.Downloads, p.read)
	finish := p.post
	if p.config.Undo {
		finish = p.undo
	}
	finished := stage(ctx, read, runtime.GOMAXPROCS(0)+extraPosters, finish)

	var withheld []*job
	summary.Total, summary.NotReached = len(items), len(items)
	p.config.Progress(summary)
	for j := range finished {
		p.memory.Release(j.memory)
		for _, file := range j.draft.Clips {
			file.Close()
		}
		if _, fatal := errors.AsType[siteFailure](j.err); fatal {
			stop(j.err)
		}
		// Once it is stopping, an error says nothing about the picture.
		if j.err != nil && ctx.Err() != nil {
			continue
		}
		if j.withheld != nil {
			j.draft, withheld = post.Draft{}, append(withheld, j)
		} else {
			summary.record(j.place, j.name, j.err)
			summary.recordDoubt(j)
			if j.gaveOriginals {
				summary.Originals++
			}
			for _, reason := range j.leftOut {
				summary.record(j.place, reason.name, reason.error)
			}
		}
		summary.NotReached--
		p.config.Progress(summary)
	}
	for _, j := range withheld {
		if err := p.recordWithheld(ctx, j, summary); err != nil {
			stop(err)
		}
	}
	return context.Cause(ctx)
}

func (p *pipeline) queue(ctx context.Context, items []item) <-chan *job {
	jobs, begun := make(chan *job), p.config.Now()
	go func() {
		defer close(jobs)
		for i := 0; i < len(items) && ctx.Err() == nil; i++ {
			listedAt := begun.Add(time.Duration(i-len(items)) * time.Millisecond)
			jobs <- &job{item: &items[i], place: i, listedAt: listedAt, err: items[i].verdict}
		}
	}()
	return jobs
}

// stage does work on each job that has not failed, and passes every job on.
func stage(ctx context.Context, in <-chan *job, workers int, work func(context.Context, *job) error) <-chan *job {
	do := func(j *job) (err error) {
		defer Recover(&err, j.name)
		return work(ctx, j)
	}
	out := make(chan *job)
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for j := range in {
				if j.err == nil {
					j.err = ctx.Err()
				}
				if j.err == nil {
					j.err = do(j)
				}
				out <- j
			}
		})
	}
	go func() {
		running.Wait()
		close(out)
	}()
	return out
}
