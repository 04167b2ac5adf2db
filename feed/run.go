package feed

import (
	"context"
	"slices"
	"sort"
	"unsafe"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/visibility"
)

const (
	// maxCachedPosts is how deep one author's cached run grows. Older pages are queried.
	maxCachedPosts = 1000
	// catchUpRows is how much more is read for a cursor that lies past a cached run.
	catchUpRows = 32
)

// run is a stretch of one author's posts with no gap, in the order of reading.
// It is never changed once made. The cache holds only runs that start at the
// author's newest post: with arbitrary ranges, a gap could go unseen.
type run struct {
	posts []blog.Post // without the deleted and the hidden ones
	// withReposts is nil unless the stretch has any. It then has them among the posts.
	withReposts []blog.Post
	// edge is the last row read, kept or not. Whatever else there is lies past it.
	edge blog.PostID
	// complete means that there is nothing else.
	complete bool
}

// runKey names the posts of an author that some viewers share. Each selection has its own
// run, so that the posts which it hides take no room there, and no queries once it is cached.
type runKey struct {
	author    blog.Login
	selection visibility.Selection
}

func runsOf(change blog.Change) []runKey {
	author := change.Login
	return []runKey{{author, visibility.ForAnyone}, {author, visibility.ForFollowers}, {author, visibility.ForAuthor}}
}

func (s *Service) query(ctx context.Context, key runKey, span blog.Span) (run, error) {
	rows, err := s.config.Store.Posts(ctx, key.author, span)
	if err != nil {
		return run{}, err
	}
	read := run{edge: span.From, complete: len(rows) < span.Limit}
	if len(rows) > 0 {
		read.edge = rows[len(rows)-1].ID
	}
	if slices.ContainsFunc(rows, func(row blog.Post) bool { return row.RepostOf != nil }) {
		read.withReposts = slices.DeleteFunc(slices.Clone(rows), func(row blog.Post) bool { return row.RepostOf == nil && !key.selection.Includes(&row) })
	}
	read.posts = slices.DeleteFunc(rows, func(post blog.Post) bool { return !key.selection.Includes(&post) })
	return read, nil
}

// followedBy joins a run to the one that starts at its edge.
func (r run) followedBy(next run) run {
	if r.withReposts != nil || next.withReposts != nil {
		next.withReposts = slices.Concat(r.rows(), next.rows())
	}
	next.posts = slices.Concat(r.posts, next.posts)
	return next
}

// rows returns the posts and the reposts.
func (r *run) rows() []blog.Post {
	if r.withReposts != nil {
		return r.withReposts
	}
	return r.posts
}

// of returns the run as a plan reads it, with any reposts that it wants among the posts.
func (r *run) of(p *plan) run {
	read := run{posts: r.posts, edge: r.edge, complete: r.complete}
	if p.withReposts {
		read.posts = r.rows()
	}
	return read
}

// passes reports whether a cached run says anything of what lies past from.
func (r *run) passes(from blog.PostID) bool {
	return r != nil && (r.complete || from.IsZero() || r.edge.Compare(from) < 0)
}

// past returns the part of a cached run that lies past from, which it must pass.
func (r run) past(from blog.PostID, ascending bool) run {
	if from.IsZero() {
		return r
	}
	if ascending {
		newer := slices.Clone(r.posts[:sort.Search(len(r.posts), func(i int) bool { return r.posts[i].ID.Compare(from) <= 0 })])
		slices.Reverse(newer)
		return run{posts: newer, complete: true}
	}
	older := r.posts[sort.Search(len(r.posts), func(i int) bool { return r.posts[i].ID.Compare(from) < 0 }):]
	return run{posts: older, edge: r.edge, complete: r.complete}
}

// read returns the author's next run past span.From, and how many queries that
// took. It grows the cached run if the span is near, so that scrolling stays cached.
func (m *merge) read(ctx context.Context, key runKey, span blog.Span) (next run, queries int, err error) {
	if m.cached.InUse() && !m.isJump {
		enough := func(r *run) bool { return r.passes(span.From) || len(r.rows()) >= maxCachedPosts }
		newest, err := m.cached.Grow(ctx, key, enough, func(ctx context.Context, old *run) (*run, error) {
			queries++
			if old == nil {
				old = &run{}
			}
			// Doubling keeps the queries of a long scroll logarithmic.
			rows := max(span.Limit, len(old.rows()))
			if span.From != old.edge {
				rows = max(rows, catchUpRows)
			}
			more, err := m.service.query(ctx, key, blog.Span{From: old.edge, Limit: rows})
			return new(old.followedBy(more)), err
		})
		if err != nil {
			return run{}, queries, err
		}
		if newest.passes(span.From) {
			return newest.of(&m.plan).past(span.From, span.Ascending), queries, nil
		}
	}
	next, err = m.service.query(ctx, key, span)
	return next.of(&m.plan), queries + 1, err
}

func (r *run) bytes() int {
	total := int(unsafe.Sizeof(*r)) + (cap(r.posts)-len(r.posts)+cap(r.withReposts))*int(unsafe.Sizeof(blog.Post{}))
	for i := range r.posts {
		total += r.posts[i].Size()
	}
	return total
}
