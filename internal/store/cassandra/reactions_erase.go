package cassandra

import (
	"context"

	"github.com/scylladb/gocqlx/v2/qb"

	"github.com/img2web/img2web/internal/blog"
)

var (
	deleteReaction  = cql(reactionsTable.DeleteBuilder().TimestampNamed("at").ToCql())
	deleteReactions = cql(qb.Delete(reactionsTable.Name()).TimestampNamed("at").Where(qb.Eq("author"), qb.Eq("ts")).ToCql())
	deletePointer   = cql(pointersTable.DeleteBuilder().TimestampNamed("at").ToCql())

	forGood = qb.M{"at": purgedForGood}
)

// eraseReaction removes a like or a comment for good, and then the pointer to it. A comment
// leaves a mark, since deleting many would otherwise leave its post too many tombstones to read.
func (s *Store) eraseReaction(ctx context.Context, row reactionRow) error {
	erase := deleteReaction.withRow(row, forGood)
	if row.Kind == blog.Comments {
		erase = insertReaction.withRow(reactionRow{Author: row.Author, Post: row.Post, Kind: row.Kind, Item: row.Item, Written: deletedForGood}, nil)
	}
	if err := s.write(ctx, erase); err != nil {
		return err
	}
	return s.write(ctx, deletePointer.withRow(row, forGood))
}

// eachReaction calls visit for every row of a post that names a user, several at a time.
func (s *Store) eachReaction(ctx context.Context, post blog.PostRef, visit func(context.Context, reactionRow) error) error {
	for _, kind := range []blog.Counted{blog.Likes, blog.Comments} {
		rows := s.reactionsAfter(ctx, reactionRow{Author: post.Author, Post: timeUUID(post.ID), Kind: kind}, blog.PageSize)
		if err := eraseEach(ctx, rows, func(ctx context.Context, row reactionRow) error {
			if row.Login == "" {
				return nil
			}
			return visit(ctx, row)
		}); err != nil {
			return err
		}
	}
	return nil
}

// PurgePost implements store.Reactions. The post's own partition goes last, since it leads to the rest.
func (s *Store) PurgePost(ctx context.Context, post blog.PostRef) error {
	err := s.eachReaction(ctx, post, func(ctx context.Context, row reactionRow) error {
		if err := s.eraseCausedBy(ctx, row.Login, post, row.comment().ID); err != nil {
			return err
		}
		return s.write(ctx, deletePointer.withRow(row, forGood))
	})
	if err == nil {
		err = s.eraseCausedBy(ctx, post.Author, post, blog.ID{})
	}
	if err == nil {
		err = s.write(ctx, deleteCounts.withRow(countsOf(post), forGood))
	}
	if err != nil {
		return err
	}
	return s.write(ctx, deleteReactions.withRow(likeRow(post, ""), forGood))
}

// eraseReactions removes a user's likes and comments, and those on their posts.
func (s *Store) eraseReactions(ctx context.Context, login blog.Login) error {
	if err := eraseEach(ctx, s.pointersOf(ctx, login), s.eraseReaction); err != nil {
		return err
	}
	return eraseEach(ctx, blog.WalkPosts(ctx, login, s.Posts), func(ctx context.Context, post blog.Post) error { return s.PurgePost(ctx, post.Ref()) })
}

// RepairReactions implements store.Reactions.
func (s *Store) RepairReactions(ctx context.Context) error {
	users, err := blog.Collect(blog.WalkUsers(ctx, "", s.Users))
	if err != nil {
		return err
	}
	gone := map[blog.Login]bool{}
	for _, user := range users {
		gone[user.Login] = user.Standing == blog.Deleting || user.Standing == blog.Deleted
	}
	eraseIfGone := func(ctx context.Context, row reactionRow) error {
		if !gone[row.Login] {
			return nil
		}
		return s.eraseReaction(ctx, row)
	}
	for _, user := range users {
		if !user.Exists() {
			continue
		}
		if err := eraseEach(ctx, s.pointersOf(ctx, user.Login), s.repairFrom); err != nil {
			return err
		}
		if err := eraseEach(ctx, blog.WalkPosts(ctx, user.Login, s.Posts), func(ctx context.Context, post blog.Post) error {
			return s.eachReaction(ctx, post.Ref(), eraseIfGone)
		}); err != nil {
			return err
		}
	}
	return nil
}

// repairFrom makes the row that a pointer leads to agree with it. A like is written
// again at its own write time, so that this loses to whatever its user does meanwhile.
func (s *Store) repairFrom(ctx context.Context, pointer reactionRow) error {
	row, found, err := get[reactionRow](ctx, s, selectReaction.withRow(pointer, nil))
	if err != nil {
		return err
	}
	if !found {
		post, stored, err := s.Post(ctx, pointer.Author, pointer.post().ID)
		if err != nil {
			return err
		}
		if !stored || post.Deleted {
			return s.write(ctx, deletePointer.withRow(pointer, forGood))
		}
	}
	switch {
	case pointer.Kind == blog.Likes && (row.Written != pointer.Written || row.Stands != pointer.Stands):
		return s.write(ctx, insertReaction.withRow(pointer, nil))
	case pointer.Kind == blog.Comments && found && !row.Stands:
		return s.write(ctx, deletePointer.withRow(pointer, forGood))
	}
	// A comment that never arrived keeps its pointer, since a retry or a restore may yet bring it.
	return nil
}
