//go:build bench

package cassandra

import (
	"context"
	"slices"
	"time"

	"github.com/gocql/gocql"
	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
)

// The benchmarks fill a site faster than its services would. Their batches may span partitions, which suits one node.

// wideRows is how many users or posts go in a batch. Cassandra refuses one of over 50 KiB that spans partitions.
const wideRows = 40

var loadUser = cql(ownUsers.Insert())

// LoadUsers stores accounts without display names, and their terms.
func (s *Store) LoadUsers(ctx context.Context, users []blog.User) error {
	for few := range slices.Chunk(users, wideRows) {
		if err := writeBatches(ctx, s, few, func(user blog.User) bound { return loadUser.withRow(rowOfUser(user), nil) }); err != nil {
			return err
		}
	}
	return writeBatches(ctx, s, users, func(user blog.User) bound {
		term := blog.LoginTermOf(user.Login, "")
		return insertTerm.withRow(term, qb.M{"list": shardOf(string(term.Kind), term.Word, string(term.Login)), "at": time.Now().UnixMicro()})
	})
}

// LoadPointers lists posts in Everyone, and under their tags.
func (s *Store) LoadPointers(ctx context.Context, posts []*blog.Post) error {
	var refs []blog.PostRef
	var tags []tagRow
	for _, post := range posts {
		refs = append(refs, post.Ref())
		for _, tag := range post.ListedTags() {
			tags = append(tags, rowOfTag(tag, post.Ref()))
		}
	}
	for _, insert := range []statement{insertTag, insertTagMonth} {
		if err := writeBatches(ctx, s, tags, func(row tagRow) bound { return insert.withRow(row, writtenNow()) }); err != nil {
			return err
		}
	}
	return s.AddListed(ctx, refs)
}

// LoadPosts stores posts, without their bytes.
func (s *Store) LoadPosts(ctx context.Context, posts []*blog.Post) error {
	for few := range slices.Chunk(posts, wideRows) {
		err := writeBatches(ctx, s, few, func(post *blog.Post) bound {
			return insertPost.withRow(rowOfPost(post), postKey(post.Author, post.ID, post.ID.Time().UnixMicro()))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// LoadList stores one side of many edges.
func (s *Store) LoadList(ctx context.Context, list blog.List, others []blog.Login) error {
	at := qb.M{"at": time.Now().UnixMicro()}
	return writeBatches(ctx, s, others, func(other blog.Login) bound {
		statements, row := place(list, other)
		return statements.insert.withRow(row, at)
	})
}

// LoadLikes stores the post's side of many likes, or of their withdrawal.
func (s *Store) LoadLikes(ctx context.Context, post blog.PostRef, logins []blog.Login, stand bool, at time.Time) error {
	return writeBatches(ctx, s, logins, func(login blog.Login) bound {
		row := likeRow(post, login)
		row.Stands, row.Written = stand, at.UnixMicro()
		return insertReaction.withRow(row, nil)
	})
}

// observer passes on how many rows each query returned, and how long each answer was.
type observer struct {
	onRows  func(ctx context.Context, rows int)
	onBytes func(bytes int)
}

func (o observer) ObserveQuery(ctx context.Context, query gocql.ObservedQuery) {
	o.onRows(ctx, query.Rows)
}

func (o observer) ObserveFrameHeader(_ context.Context, frame gocql.ObservedFrameHeader) {
	o.onBytes(int(frame.Length))
}

// Observed returns the Config with functions that are told of what Cassandra sends.
func (c Config) Observed(onRows func(ctx context.Context, rows int), onBytes func(bytes int)) Config {
	c.adjust = func(cluster *gocql.ClusterConfig) {
		cluster.QueryObserver, cluster.FrameHeaderObserver = observer{onRows, onBytes}, observer{onRows, onBytes}
	}
	return c
}
