//go:build bench

package main

import (
	"context"
	"strconv"
	"strings"
	"sync"

	"github.com/mediocregopher/radix/v4"
	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/store/cassandra"
)

// timelines are precomputed feeds.
type timelines interface {
	push(ctx context.Context, post *blog.Post, readers []blog.Login) error
	read(ctx context.Context, reader blog.Login, limit int) ([]*blog.Post, error)
}

// fanningOut copies each post to its author's followers before it is acknowledged.
type fanningOut struct {
	*cassandra.Store
	timelines timelines
}

func (f fanningOut) AddPost(ctx context.Context, post *blog.Post, files []blog.File) error {
	if err := f.Store.AddPost(ctx, post, files); err != nil {
		return err
	}
	followers, err := blog.Collect(blog.WalkList(ctx, blog.Subscription.To(post.Author), f.Logins))
	if err != nil {
		return err
	}
	if len(followers) == 0 {
		return nil
	}
	return f.timelines.push(ctx, post, followers)
}

// inCassandra keeps a copy of each post in its reader's partition.
type inCassandra struct{ store *cassandra.Store }

func (c inCassandra) push(ctx context.Context, post *blog.Post, readers []blog.Login) error {
	var writes errgroup.Group
	writes.SetLimit(32)
	for _, reader := range readers {
		writes.Go(func() error { return c.store.PushToTimeline(ctx, reader, post) })
	}
	return writes.Wait()
}

func (c inCassandra) read(ctx context.Context, reader blog.Login, limit int) ([]*blog.Post, error) {
	return c.store.Timeline(ctx, reader, limit)
}

// inRedis keeps a capped list of ids for each reader, in Mastodon's manner. The
// posts are in a map, which has no bound and never hears of an edit or a deletion.
type inRedis struct {
	conn  *redisconn.Conn
	store *cassandra.Store
	posts sync.Map
}

func (r *inRedis) push(ctx context.Context, post *blog.Post, readers []blog.Login) error {
	entry, writes := string(post.Author)+" "+post.ID.String(), radix.NewPipeline()
	r.posts.Store(entry, post)
	for _, reader := range readers {
		writes.Append(radix.Cmd(nil, "LPUSH", "timeline:"+string(reader), entry))
		writes.Append(radix.Cmd(nil, "LTRIM", "timeline:"+string(reader), "0", "799"))
	}
	return r.conn.Try(ctx, writes)
}

func (r *inRedis) read(ctx context.Context, reader blog.Login, limit int) (posts []*blog.Post, _ error) {
	var entries []string
	if err := r.conn.Try(ctx, radix.Cmd(&entries, "LRANGE", "timeline:"+string(reader), "0", strconv.Itoa(limit-1))); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		post, found := r.posts.Load(entry)
		if !found {
			author, id, _ := strings.Cut(entry, " ")
			stored, _, err := r.store.Post(ctx, blog.Login(author), must(blog.ParsePostID(id)))
			if err != nil {
				return nil, err
			}
			post, _ = r.posts.LoadOrStore(entry, &stored)
		}
		posts = append(posts, post.(*blog.Post))
	}
	return posts, nil
}
