package blog

// NewsType says what webhooks are told of. The values are part of the API and the stored formats.
type NewsType string

// The types, with the fields of News that each has besides Login.
const (
	PostCreatedNews NewsType = "post.created" // Post
	PostEditedNews  NewsType = "post.edited"  // Post
	PostDeletedNews NewsType = "post.deleted" // Post
	PostPendingNews NewsType = "post.pending" // Post

	UserCreatedNews NewsType = "user.created"
	UserDeletedNews NewsType = "user.deleted"

	SubscribedNews   NewsType = "subscription.created" // Other
	UnsubscribedNews NewsType = "subscription.deleted" // Other

	LikeNews    NewsType = "like.created"    // Post
	CommentNews NewsType = "comment.created" // Post and Item
	ReportNews  NewsType = "report.created"  // Other, Item and perhaps Post
)

// News is something that Login did, as it is told outside the site. The zero value is none. Its JSON is part of the stored formats.
type News struct {
	// ID tells when it happened.
	ID    ID       `json:"id"`
	Type  NewsType `json:"type"`
	Login Login    `json:"login"`
	Other Login    `json:"other,omitzero"`
	Post  PostRef  `json:"post,omitzero"`
	Item  ID       `json:"item,omitzero"`
}

// NewsOfPost returns what a change to a post amounts to for anyone but its author. Old is nil for a new post.
func NewsOfPost(old, changed *Post) News {
	wasKnown := old != nil && old.IsShared()
	news := News{Login: changed.Author, Post: changed.Ref()}
	switch {
	case changed.IsPending():
		news.Type = PostPendingNews
	case changed.IsShared() && wasKnown && !old.Held:
		news.Type = PostEditedNews
	case changed.IsShared():
		news.Type = PostCreatedNews
	case wasKnown:
		news.Type = PostDeletedNews
	default:
		return News{}
	}
	return news
}
