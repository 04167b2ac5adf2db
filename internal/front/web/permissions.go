package web

import (
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/words"
)

// These are the parts of read and write that mean something on this site, in a person's words.
var (
	scopeParts = []blog.Scope{"statuses", "media", "favourites", "accounts", "follows", "blocks", "mutes", "notifications", "search", "reports"}
	readParts  = map[blog.Scope]words.Format{
		"statuses": "the posts and comments that you can see", "favourites": "your likes", "accounts": "profiles", "follows": "your subscriptions and requests",
		"blocks": "whom you block", "mutes": "whom you mute", "notifications": "your notifications", "search": "search results",
	}
	writeParts = map[blog.Scope]words.Format{
		"statuses": "post, comment, edit and delete", "media": "upload pictures", "favourites": "like posts", "accounts": "change your profile and its privacy",
		"follows": "manage subscriptions and followers", "blocks": "block people", "mutes": "mute people", "notifications": "clear notifications", "reports": "report people",
	}
)

func allowedParts(scopes blog.Scopes, whole blog.Scope, texts map[blog.Scope]words.Format) (allowed []words.Text) {
	for _, part := range scopeParts {
		if texts[part] != "" && scopes.Allow(whole+":"+part) {
			allowed = append(allowed, texts[part].With())
		}
	}
	return allowed
}

// permissionsOf says what scopes let an app do, in a few sentences.
func permissionsOf(scopes blog.Scopes) (sentences []words.Text) {
	switch reads := allowedParts(scopes, blog.ReadScope, readParts); {
	case scopes.Allow(blog.ReadScope):
		sentences = append(sentences, words.New("It can read all that you can see, private posts included."))
	case reads != nil:
		sentences = append(sentences, words.New("It can read %s.", words.Join("; ", reads...)))
	default:
		sentences = append(sentences, words.New("It can see whose account this is."))
	}
	if scopes.Allow(blog.PushScope) {
		sentences = append(sentences, words.New("It is told of your notifications and of new posts, with the start of their text."))
	}
	switch writes := allowedParts(scopes, blog.WriteScope, writeParts); {
	case scopes.Allow(blog.WriteScope):
		return append(sentences, words.New("It can act as you: post, comment, like, delete, subscribe, block, and change your profile and its privacy."))
	case writes != nil:
		return append(sentences, words.New("Acting as you, it can %s.", words.Join("; ", writes...)))
	}
	return append(sentences, words.New("It can change nothing."))
}
