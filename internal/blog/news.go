package blog

// NewsType says what webhooks and other servers are told of. The values are part of the API and the stored formats.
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

// These are for other servers only. Each says that something has changed, and not how.
const (
	RequestNews        NewsType = "request"         // Other
	BlockNews          NewsType = "block"           // Other
	UnlikeNews         NewsType = "like.deleted"    // Post
	CommentDeletedNews NewsType = "comment.deleted" // Post and Item
	RepostNews         NewsType = "repost"          // Post
	ProfileNews        NewsType = "profile"
	MoveNews           NewsType = "move"
)

// News is something that Login did, as it is told outside the site. The zero value is none. Its JSON is part of the stored formats.
type News struct {
	// ID tells when it happened.
	ID    ID       `json:"id,omitzero"`
	Type  NewsType `json:"type"`
	Login Login    `json:"login"`
	Other Login    `json:"other,omitzero"`
	Post  PostRef  `json:"post,omitzero"`
	Item  ID       `json:"item,omitzero"`
	// Was is whom a post reached before, and Imported says that an import made it.
	Was      Visibility `json:"was,omitzero"`
	Imported bool       `json:"imported,omitzero"`
}

// IsForWebhooks reports whether they are told.
func (n News) IsForWebhooks() bool {
	switch n.Type {
	case "", RequestNews, BlockNews, UnlikeNews, CommentDeletedNews, RepostNews, ProfileNews, MoveNews:
		return false
	default:
		return true
	}
}

// IsForServers reports whether other servers may need to be told.
func (n News) IsForServers() bool {
	switch isOurs := !n.Login.IsRemote(); n.Type {
	case "", UserCreatedNews:
		return false
	case SubscribedNews, UnsubscribedNews, RequestNews:
		return !isOurs || n.Other.IsRemote()
	case BlockNews, ReportNews:
		return isOurs && n.Other.IsRemote()
	case LikeNews, UnlikeNews:
		return isOurs && n.Post.Author.IsRemote()
	default:
		return isOurs
	}
}

// NewsOfPost returns what a change to a post amounts to for anyone but its author. Old is nil for a new post.
func NewsOfPost(old, changed *Post) News {
	wasKnown := old != nil && old.IsShared()
	news := News{Login: changed.Author, Post: changed.Ref(), Was: OnlyMe, Imported: !changed.Origin.Import.IsZero()}
	if wasKnown {
		news.Was = old.Reach()
	}
	switch {
	case changed.Author.IsRemote():
		return News{}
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
