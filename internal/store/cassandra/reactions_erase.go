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

// eraseReaction removes a reaction for good, and then the pointer to it. A comment
// leaves a mark, since deleting many would otherwise leave its post too many tombstones to read.
func (s *Store) eraseReaction(ctx context.Context, row reactionRow) error {
	if err := s.emptyRepost(ctx, row); err != nil {
		return err
	}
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
	for _, kind := range []blog.Counted{blog.Likes, blog.Comments, blog.Reposts} {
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
		if err := s.emptyRepost(ctx, row); err != nil {
			return err
		}
		return s.write(ctx, deletePointer.withRow(row, forGood))
	})
	if err == nil {
		err = s.eraseCausedBy(ctx, post.Author, post, blog.ID{})
	}
	if err == nil {
		err = s.eraseFromAlbums(ctx, post)
	}
	if err == nil {
		err = s.write(ctx, listedRow("", post.ID, deletedForGood))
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

// EraseReactions implements store.Reactions.
func (s *Store) EraseReactions(ctx context.Context, post blog.PostRef, login blog.Login) error {
	return s.eachReaction(ctx, post, func(ctx context.Context, row reactionRow) error {
		if row.Login != login {
			return nil
		}
		return s.eraseReaction(ctx, row)
	})
}

// RepairReactionsBy implements store.Reactions.
func (s *Store) RepairReactionsBy(ctx context.Context, login blog.Login) (repaired []blog.PostRef, _ error) {
	for pointer, err := range s.pointersOf(ctx, login) {
		if err != nil {
			return nil, err
		}
		repair, needed, err := s.repairOf(ctx, pointer)
		if err != nil {
			return nil, err
		}
		if !needed {
			continue
		}
		if err := s.write(ctx, repair); err != nil {
			return nil, err
		}
		repaired = append(repaired, pointer.post())
	}
	return repaired, nil
}

// repairOf returns the write that makes a pointer and its row agree. A like is written
// again at its own write time, so that this loses to whatever its user does meanwhile.
func (s *Store) repairOf(ctx context.Context, pointer reactionRow) (repair bound, needed bool, _ error) {
	row, found, err := get[reactionRow](ctx, s, selectReaction.withRow(pointer, nil))
	if err != nil {
		return repair, false, err
	}
	if !found {
		post, stored, err := s.Post(ctx, pointer.Author, pointer.post().ID)
		if err != nil {
			return repair, false, err
		}
		if !stored || post.Deleted {
			return deletePointer.withRow(pointer, forGood), true, nil
		}
	}
	if pointer.Kind == blog.Likes {
		return insertReaction.withRow(pointer, nil), row.Written != pointer.Written || row.Stands != pointer.Stands, nil
	}
	// A comment or a repost that never arrived keeps its pointer, since a retry or a restore may yet bring it.
	return deletePointer.withRow(pointer, forGood), found && !row.Stands, nil
}
