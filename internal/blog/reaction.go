package blog

import "time"

// Like says that Login likes a post.
type Like struct {
	Post  PostRef
	Login Login
	At    time.Time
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

// Reaction points to one of a user's comments or, without Comment, to a post that they like.
type Reaction struct {
	Post    PostRef
	Comment ID
}
