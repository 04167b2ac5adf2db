package federation

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/platform/cache"
	"github.com/img2web/img2web/internal/platform/gate"
)

// keptFor is how long the pictures of another server are kept after their last use.
const keptFor = 30 * day

// keptPictures says what to free when its record expires.
type keptPictures struct {
	Post   blog.PostRef `json:"post"`
	Images []blog.Image `json:"images"`
}

// Pictures implements post.Remote.
type Pictures struct {
	client  *activitypub.Client
	records records
	log     *slog.Logger
	// turns bounds the files that are held, and shares those of one host, so that a slow one leaves room for others.
	turns  *gate.Gate
	shares *gate.Share[string]
	// noted has the uses that are stored, and failed the fetches that are not to be tried again just yet.
	noted, failed cache.View[period, struct{}]
}

// period is a thing within some span of time.
type period struct {
	of    string
	start int64
}

// NewPictures returns Pictures.
func NewPictures(client *activitypub.Client, store Records, caches cache.Registry, now func() time.Time, log *slog.Logger) *Pictures {
	const atOnce, ofOneHost, cacheBytes = 24, 8, 1 << 20
	remember := func(name string) cache.View[period, struct{}] {
		return cache.NewImmutable[period](caches, name, cacheBytes, func(struct{}) int { return 200 })
	}
	return &Pictures{
		client: client, records: records{store, now}, log: log, noted: remember("remote pictures in use"), failed: remember("remote pictures that failed"),
		turns:  gate.New(gate.Config{Work: "fetching pictures", Capacity: atOnce, Queue: 1024, MaxWait: 20 * time.Second}),
		shares: gate.NewShare[string](ofOneHost),
	}
}

// Picture implements post.Remote.
func (p *Pictures) Picture(ctx context.Context, source string) ([]byte, error) {
	attempt := period{source, p.records.now().Truncate(time.Minute).Unix()}
	if _, hasFailed := p.failed.Peek(attempt); hasFailed {
		return nil, errors.New("it has just failed")
	}
	leave, err := p.takeTurn(ctx, activitypub.HostOf(source))
	if err != nil {
		return nil, err
	}
	defer leave()
	data, failure := p.client.Picture(ctx, source)
	if failure != nil {
		_, _ = p.failed.Get(ctx, attempt, func(context.Context) (struct{}, error) { return struct{}{}, nil })
	}
	return data, failure
}

// takeTurn waits for a share of the host's, and then for one of the site's turns.
func (p *Pictures) takeTurn(ctx context.Context, host string) (leave func(), _ error) {
	const patience, pause = 20 * time.Second, 100 * time.Millisecond
	leaveShare, entered := p.shares.TryEnter(host)
	for waited := time.Duration(0); !entered; waited += pause {
		if waited > patience || ctx.Err() != nil {
			return nil, fmt.Errorf("%s is too slow", host)
		}
		time.Sleep(pause)
		leaveShare, entered = p.shares.TryEnter(host)
	}
	leaveTurn, err := p.turns.Enter(ctx, 1)
	if err != nil {
		leaveShare()
		return nil, err
	}
	return func() {
		leaveTurn()
		leaveShare()
	}, nil
}

// NoteUse implements post.Remote. It writes once a day for a post.
func (p *Pictures) NoteUse(ctx context.Context, post *blog.Post) {
	key := blog.RecordKey{Shelf: keptPrefix + string(post.Author) + " " + post.ID.String()}
	_, err := p.noted.Get(ctx, period{key.Shelf, p.records.now().Truncate(day).Unix()}, func(ctx context.Context) (struct{}, error) {
		kept := keptPictures{Post: post.Ref()}
		for i := range post.Images {
			kept.Images = append(kept.Images, post.Images[i].Location())
		}
		return struct{}{}, p.records.put(ctx, key, post.Author, keptFor, kept)
	})
	if err != nil {
		p.log.WarnContext(ctx, "could not note the use of another server's pictures", "error", err)
	}
}
