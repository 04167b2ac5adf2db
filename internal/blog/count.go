package blog

// Tally is how many likes, comments and reposts a post has.
type Tally struct{ Likes, Comments, Reposts int }

// Counted is what a stored number counts. The values are part of the stored formats.
type Counted string

// The things that are counted.
const (
	Likes     Counted = "likes"
	Comments  Counted = "comments"
	Reposts   Counted = "reposts"
	Followers Counted = "followers"
)

// CountKey names a stored number. For Followers, Subject has an Author and no ID.
type CountKey struct {
	Subject PostRef
	Of      Counted
}

// FollowersOf names the number of a user's followers.
func FollowersOf(login Login) CountKey {
	return CountKey{Subject: PostRef{Author: login}, Of: Followers}
}
