package blog

import "time"

// Like says that Login likes a post.
type Like struct {
	Post  PostRef
	Login Login
	At    time.Time
}

// Repost says that Login passes a post on to their followers, by the row of theirs that has ID.
type Repost struct {
	Post  PostRef
	Login Login
	ID    PostID
}

// Row returns what stands for the repost among its user's posts.
func (r Repost) Row() *Post {
	return &Post{Author: r.Login, ID: r.ID, Visibility: Unlisted, RepostOf: &r.Post}
}

// Comment is what Login wrote under a post.
type Comment struct {
	Post  PostRef
	ID    ID
	Login Login
	Text  string
	// FollowersOnly keeps it to its writer's followers, the post's author and those whom it mentions.
	FollowersOnly bool
}

// IsDeleted reports whether c is the mark of a deleted comment, which has no writer and no text.
func (c Comment) IsDeleted() bool { return c.Login == "" }

// Reaction points to one of a user's comments or, without Comment, to a post that they like or repost.
type Reaction struct {
	Post     PostRef
	Comment  ID
	IsRepost bool
}

// Count names the number that the reaction is in.
func (r Reaction) Count() CountKey {
	switch {
	case r.IsRepost:
		return CountKey{Subject: r.Post, Of: Reposts}
	case r.Comment.IsZero():
		return CountKey{Subject: r.Post, Of: Likes}
	}
	return CountKey{Subject: r.Post, Of: Comments}
}
