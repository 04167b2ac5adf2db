package federation

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/visibility"
)

// postTopic is one of the site's posts.
type postTopic struct {
	*Service
	news blog.News
}

func (t postTopic) key() blog.RecordKey { return shelf("post", t.news.Post.Author, t.news.Post.ID) }
func (t postTopic) signer() blog.Login  { return t.news.Post.Author }

// unrecorded takes a post that others could see for published, since it may be an import, or from before the site federated.
func (t postTopic) unrecorded() edition {
	switch {
	case t.news.Was == blog.OnlyMe:
		return never
	case t.news.Imported:
		return edition{IsLive: true, Reach: t.news.Was}
	}
	return edition{IsLive: true, Reach: t.news.Was, AnnouncedAt: t.news.Post.ID.Time()}
}

func (t postTopic) reach(ctx context.Context) (blog.Visibility, error) {
	post, found, err := t.config.Store.Post(ctx, t.news.Post.Author, t.news.Post.ID)
	if !found || post.IsGone() {
		return blog.OnlyMe, err
	}
	return post.Reach(), err
}

func (t postTopic) audience(ctx context.Context) (inboxes, error) {
	to, err := t.followersInboxes(ctx, t.signer())
	if err != nil {
		return nil, err
	}
	seen, err := t.config.Posts.Get(ctx, blog.User{}, t.news.Post.Author, t.news.Post.ID)
	if err != nil {
		return to, blog.IgnoreNotFound(err) // A mention shows nobody a post that is for followers.
	}
	return to, t.addMentioned(ctx, to, seen.Caption)
}

func (t postTopic) tell(ctx context.Context, to reader) (told, error) {
	note, err := t.Post(ctx, to.User, t.news.Post, to.edition)
	if err != nil {
		return told{}, err
	}
	switch version := note.Text("updated"); {
	case !to.hasIt:
		return told{t.wrap("Create", note, ""), version}, nil
	case version != "":
		return told{t.wrap("Update", note, version), version}, nil
	}
	return told{}, nil
}

func (t postTopic) withdrawal(_ context.Context, edition int64) (object, error) {
	return t.deletion(t.signer(), object{"id": t.postID(t.news.Post, edition), "type": "Tombstone"}), nil
}

// deletion embeds what is deleted, since Pixelfed ignores a bare id.
func (s *Service) deletion(by blog.Login, of object) object {
	return object{"id": s.activityID("Delete", of["id"]), "type": "Delete", "actor": s.actorID(by), "object": of, "to": []string{activitypub.Public}}
}

// commentTopic is a comment that was written on the site.
type commentTopic struct {
	*Service
	news blog.News
}

func (t commentTopic) key() blog.RecordKey { return shelf("comment", t.news.Item) }
func (t commentTopic) signer() blog.Login  { return t.news.Login }

func (t commentTopic) unrecorded() edition {
	if t.news.Type == blog.CommentNews {
		return never
	}
	return edition{IsLive: true}
}

func (t commentTopic) reach(ctx context.Context) (blog.Visibility, error) {
	comment, _, err := t.config.Store.Comment(ctx, t.news.Post, t.news.Item)
	return standing(!comment.IsDeleted()), err
}

// standing is the reach of a topic that has no audience of its own.
func standing(stands bool) blog.Visibility {
	if stands {
		return blog.Public
	}
	return blog.OnlyMe
}

// audience is the servers that have its post, as far as the site knows, and those whom it mentions.
func (t commentTopic) audience(ctx context.Context) (inboxes, error) {
	comment, _, err := t.config.Store.Comment(ctx, t.news.Post, t.news.Item)
	if err != nil {
		return nil, err
	}
	to := inboxes{}
	if err := cmp.Or(t.addPeople(ctx, to, t.news.Post.Author), t.addMentioned(ctx, to, comment.Text)); err != nil {
		return nil, err
	}
	followers, err := t.followersInboxes(ctx, t.news.Post.Author)
	if err != nil {
		return nil, err
	}
	maps.Copy(followers, to)
	return followers, nil
}

func (t commentTopic) tell(ctx context.Context, to reader) (told, error) {
	note, err := t.Comment(ctx, to.User, t.news.Post, t.news.Item)
	if err != nil {
		return told{}, err
	}
	return told{activity: t.wrap("Create", note, "")}, nil
}

func (t commentTopic) withdrawal(context.Context, int64) (object, error) {
	return t.deletion(t.signer(), object{"id": t.commentID(t.news.Post, t.news.Item), "type": "Tombstone"}), nil
}

// reactionTopic is a Like or an Announce by one of the site's people.
type reactionTopic struct {
	*Service
	news blog.News
	verb string
}

func (t reactionTopic) key() blog.RecordKey {
	return shelf(t.verb, t.news.Login, t.news.Post.Author, t.news.Post.ID)
}

func (t reactionTopic) signer() blog.Login { return t.news.Login }
func (reactionTopic) unrecorded() edition  { return edition{} }

func (t reactionTopic) reach(ctx context.Context) (blog.Visibility, error) {
	if t.verb == "Like" {
		liked, err := t.config.Store.Liked(ctx, t.news.Login, []blog.PostRef{t.news.Post})
		return standing(len(liked) > 0), err
	}
	reposts, err := t.config.Store.Reposted(ctx, t.news.Login, []blog.PostRef{t.news.Post})
	return standing(len(reposts) > 0), err
}

func (t reactionTopic) audience(ctx context.Context) (inboxes, error) {
	if t.verb == "Like" {
		return t.ownInbox(ctx, t.news.Post.Author)
	}
	to, err := t.followersInboxes(ctx, t.news.Login)
	if err != nil {
		return nil, err
	}
	return to, t.addPeople(ctx, to, t.news.Post.Author)
}

func (t reactionTopic) activity(ctx context.Context, edition int64) (object, error) {
	post, postErr := t.idOfPost(ctx, t.news.Post)
	author, authorErr := t.idOf(ctx, t.news.Post.Author)
	by, byErr := t.config.Accounts.Find(ctx, t.news.Login)
	activity := object{"id": t.activityID(t.key(), edition), "type": t.verb, "actor": t.actorID(t.news.Login), "object": post, "to": []string{author}}
	if t.verb == "Announce" {
		activity["published"] = timestamp(time.UnixMilli(edition))
		activity["to"], activity["cc"] = t.addressing(t.news.Login, visibility.Effective(by, &blog.Post{}), []string{author})
	}
	return activity, cmp.Or(postErr, authorErr, byErr)
}

func (t reactionTopic) tell(ctx context.Context, to reader) (told, error) {
	if t.verb == "Announce" {
		if _, err := t.config.Posts.Get(ctx, blog.User{}, t.news.Post.Author, t.news.Post.ID); err != nil {
			return told{}, err
		}
	}
	activity, err := t.activity(ctx, to.edition)
	return told{activity: activity}, err
}

func (t reactionTopic) withdrawal(ctx context.Context, edition int64) (object, error) {
	activity, err := t.activity(ctx, edition)
	return t.undoing(activity), err
}

// undoing embeds the activity, since servers match it by its people.
func (s *Service) undoing(activity object) object {
	return object{"id": s.activityID("Undo", activity["id"]), "type": "Undo", "actor": activity["actor"], "object": activity, "to": activity["to"]}
}
