package federation

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/mention"
	"github.com/img2web/img2web/internal/service/visibility"
)

// AnyEdition asks for a post by its page, which names no edition.
const AnyEdition = -1

// Post returns an edition of one of the site's posts, if that is its current one and viewer may see it.
func (s *Service) Post(ctx context.Context, viewer blog.User, ref blog.PostRef, edition int64) (activitypub.Object, error) {
	seen, err := s.config.Posts.Get(ctx, viewer, ref.Author, ref.ID)
	if err != nil {
		return nil, err
	}
	current, err := s.editionOfPost(ctx, seen.Ref())
	if err != nil {
		return nil, err
	}
	if seen.Author.IsRemote() || !current.IsLive || edition != AnyEdition && edition != current.Number {
		return nil, errNothing
	}
	return s.noteOf(ctx, seen.By, seen.Post, current.Number)
}

// shownByMastodon is how many of a post's pictures it shows.
const shownByMastodon = 4

func (s *Service) noteOf(ctx context.Context, author blog.User, post *blog.Post, edition int64) (object, error) {
	key, err := s.siteKey(ctx)
	if err != nil {
		return nil, err
	}
	id, audience, text := s.postID(post.Ref(), edition), visibility.Effective(author, post), post.Caption
	page := shortOr(s.PostURL(post.Ref()), id)
	if len(post.Images) > shownByMastodon || slices.ContainsFunc(post.Images, func(image blog.Image) bool { return image.IsPoster() }) {
		text = strings.TrimSpace(text + "\n\n" + page)
	}
	note, mentioned, err := s.newNote(ctx, author.Login, text, func(reader blog.User) error {
		_, err := s.config.Posts.Get(ctx, reader, post.Author, post.ID)
		return err
	})
	if err != nil {
		return nil, err
	}
	var attachments []object
	for position, image := range post.Images {
		_, format := image.ForServers()
		file := Picture{Post: post.Ref(), Position: position}
		attachments = append(attachments, object{
			"type": "Document", "mediaType": format.ContentType, "name": image.Alt, "blurhash": image.BlurHash, "width": format.Width, "height": format.Height,
			"url": s.at("files/%d/%s/%d/%s%s", post.Author.Number(), post.ID, position, file.token(key, edition, audience < blog.FollowersOnly), format.Extension()),
		})
	}
	note["id"], note["url"], note["published"], note["attachment"], note["sensitive"] = id, page, timestamp(post.ID.Time()), attachments, post.IsCovered()
	note["to"], note["cc"] = s.addressing(author.Login, audience, mentioned)
	if post.Warning != "" {
		note["summary"] = post.Warning
	}
	if !post.EditedAt.IsZero() {
		note["updated"] = timestamp(post.EditedAt)
	}
	return note, nil
}

func (s *Service) addressing(author blog.Login, audience blog.Visibility, others []string) (to, cc []string) {
	followers, public := []string{s.followersID(author)}, []string{activitypub.Public}
	switch audience {
	case blog.Public:
		return public, append(followers, others...)
	case blog.Unlisted:
		return followers, append(public, others...)
	default:
		return followers, append([]string{}, others...)
	}
}

// newNote returns a note with a text and its tags, and the actors whom it mentions, besides any that are given. It mentions
// only those whom check lets read it, since another server would show it to the rest.
func (s *Service) newNote(ctx context.Context, author blog.Login, text string, check func(reader blog.User) error, also ...blog.Login) (_ object, mentioned []string, _ error) {
	marks, err := s.config.Mentions.Reader(ctx).Marks(text)
	if err != nil {
		return nil, nil, err
	}
	tags, ids := []object{}, map[blog.Login]string{}
	for _, login := range append(also, mention.Among(marks)...) {
		if _, isDone := ids[login]; isDone || login == author {
			continue
		}
		if ids[login], err = s.readerID(ctx, login, check); ignoreFinal(err) != nil {
			return nil, nil, err
		}
		if ids[login] != "" {
			tags, mentioned = append(tags, object{"type": "Mention", "href": ids[login], "name": "@" + s.AddressOf(login)}), append(mentioned, ids[login])
		}
	}
	for _, tag := range blog.TagsAmong(marks) {
		tags = append(tags, object{"type": "Hashtag", "href": s.TagURL(tag), "name": "#" + tag.SpellingIn(text)})
	}
	content := s.HTML(text, marks, func(login blog.Login) string { return cmp.Or(ids[login], s.ProfileURL(login)) })
	return object{"type": "Note", "attributedTo": s.actorID(author), "content": content, "tag": tags}, mentioned, s.config.Numbering.Publish(ctx, []blog.Login{author})
}

// readerID returns the id of someone's actor, unless check refuses them. Their role counts for nothing elsewhere.
func (s *Service) readerID(ctx context.Context, login blog.Login, check func(reader blog.User) error) (string, error) {
	if err := check(blog.User{Login: login, Standing: blog.Active}); err != nil {
		return "", err
	}
	return s.idOf(ctx, login)
}

// idOf returns the id of anyone's actor.
func (s *Service) idOf(ctx context.Context, login blog.Login) (string, error) {
	if !login.IsRemote() {
		return s.actorID(login), s.config.Numbering.Publish(ctx, []blog.Login{login})
	}
	known, err := s.actorOf(ctx, login)
	return known.ID, err
}

// idOfPost returns the id by which other servers now know anyone's post.
func (s *Service) idOfPost(ctx context.Context, ref blog.PostRef) (string, error) {
	if !ref.Author.IsRemote() {
		current, err := s.editionOfPost(ctx, ref)
		if err != nil {
			return "", err
		}
		return s.postID(ref, current.Number), s.config.Numbering.Publish(ctx, []blog.Login{ref.Author})
	}
	post, _, err := s.config.Store.Post(ctx, ref.Author, ref.ID)
	if err != nil {
		return "", err
	}
	if post.URI == "" {
		return "", errNothing
	}
	return post.URI, nil
}

// Comment returns one that was written on the site, as a reply, if viewer may see it.
func (s *Service) Comment(ctx context.Context, viewer blog.User, ref blog.PostRef, id blog.ID) (activitypub.Object, error) {
	comment, err := s.config.Reactions.GetComment(ctx, viewer, ref, id)
	if err != nil {
		return nil, err
	}
	if comment.Login.IsRemote() {
		return nil, errNothing
	}
	ref = comment.Post
	parent, err := s.idOfPost(ctx, ref)
	if err != nil {
		return nil, err
	}
	note, mentioned, err := s.newNote(ctx, comment.Login, comment.Text, func(reader blog.User) error {
		_, err := s.config.Reactions.GetComment(ctx, reader, ref, id)
		return err
	}, ref.Author)
	if err != nil {
		return nil, err
	}
	note["id"], note["url"], note["published"], note["inReplyTo"] = s.commentID(ref, id), s.commentID(ref, id), timestamp(id.Time()), parent
	// A reply is for its thread, and not for other servers' public lists.
	note["to"], note["cc"] = s.addressing(comment.Login, max(comment.Audience, blog.Unlisted), mentioned)
	if comment.Audience >= blog.FollowersOnly && !comment.FollowersOnly {
		// It is for those who see the post, and not for its writer's followers.
		followers, err := s.followersOf(ctx, ref.Author)
		if err != nil {
			return nil, err
		}
		note["to"] = []string{followers}
	}
	return note, s.config.Numbering.Publish(ctx, []blog.Login{ref.Author})
}

// followersOf returns the id of anyone's followers.
func (s *Service) followersOf(ctx context.Context, login blog.Login) (string, error) {
	if !login.IsRemote() {
		return s.followersID(login), nil
	}
	known, err := s.actorOf(ctx, login)
	return cmp.Or(known.Followers, known.ID), err
}

// wrap returns a Create or an Update of a version of a note.
func (s *Service) wrap(verb string, note object, version string) object {
	return object{
		"id": s.activityID(verb, note["id"], version), "type": verb, "actor": note["attributedTo"], "object": note,
		"to": note["to"], "cc": note["cc"], "published": note["published"],
	}
}
