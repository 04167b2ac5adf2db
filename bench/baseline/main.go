//go:build bench

// Command baseline serves what the benchmark compares img2web with. /feed is
// push at its best: the real routes and middleware, with one read of a
// precomputed timeline for the feed and a token check that costs nothing.
// /constant is the ceiling: a fixed page, with no middleware.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front"
	"github.com/img2web/img2web/internal/front/server"
	"github.com/img2web/img2web/internal/media"
	"github.com/img2web/img2web/internal/platform/changes"
	"github.com/img2web/img2web/internal/platform/idempotency"
	"github.com/img2web/img2web/internal/platform/ratelimit"
	"github.com/img2web/img2web/internal/platform/redisconn"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/store/cassandra"
)

type pushedFeed struct {
	front.Feed
	timelines timelines
}

func (f pushedFeed) Page(ctx context.Context, reader blog.User, _ feed.Source, query blog.PageQuery) (blog.Page, error) {
	// Not even the extra row that would tell whether the page is the last.
	posts, err := f.timelines.read(ctx, reader.Login, query.Limit)
	return blog.Page{Posts: posts, HasOlder: len(posts) == query.Limit}, err
}

// trusting takes a token for its user's login.
type trusting struct{ *account.Service }

func (trusting) Authenticate(_ context.Context, token string) (blog.User, error) {
	return blog.User{Login: blog.Login(token), Standing: blog.Active}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	listen, metricsListen := flag.String("listen", "", ""), flag.String("metrics-listen", "", "")
	host, keyspace := flag.String("cassandra", "", ""), flag.String("keyspace", "", "")
	redisURL, limits := flag.String("redis", "", ""), flag.String("rate-limit", "off", "")
	pageFile := flag.String("page", os.DevNull, "the constant page")
	lists := flag.Bool("lists", false, "keep timelines in Redis, and not in Cassandra")
	flag.Parse()

	ctx, metrics := context.Background(), server.NewMetrics()
	logger := server.NewLog(os.Stderr, server.LogConfig{})
	store := must(cassandra.Open(ctx, cassandra.Config{Hosts: []string{*host}, Keyspace: *keyspace, OnQuery: metrics.CountQuery, Log: logger}))
	redis := must(redisconn.Open(*redisURL, "baseline", logger))
	var kept timelines = inCassandra{store}
	if *lists {
		kept = &inRedis{conn: redis, store: store}
	}
	backends := app.Backends{Store: fanningOut{store, kept}, Media: media.New(media.Config{Database: store})}
	backends.Notices, backends.Limiter, backends.Keys = &changes.Memory{}, ratelimit.NewRedis(redis), idempotency.NewMemory()
	running := app.New(backends, app.Options{Limits: must(ratelimit.ParseRules([]string{*limits})), Metrics: metrics, Log: logger})
	fronts := running.Fronts(nil)
	fronts.Feed, fronts.Admission.Accounts = pushedFeed{running.Feed, kept}, trusting{running.Accounts}
	fronts.CacheBytes = 16 << 20 // so that it too encodes a post only once
	// It too reads only once whether an author shows details.
	fronts.Views = app.New(backends, app.Options{CacheBytes: 64 << 20}).Views
	push, page := must(fronts.Handler()), must(os.ReadFile(*pageFile))

	serve := func(address string, handler http.Handler) {
		log.Fatal(server.Serve(ctx, must(new(net.ListenConfig).Listen(ctx, "tcp", address)), nil, handler, logger))
	}
	go serve(*metricsListen, metrics.Handler())
	serve(*listen, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/constant" {
			push.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(page)))
		_, _ = w.Write(page)
	}))
}
