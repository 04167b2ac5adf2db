package storetest

import (
	"slices"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

func postBy(t *testing.T, s store.Store, author blog.Login, second int) blog.PostRef {
	post, files := testenv.StoredPost(author, idAt(second), "#sea", []byte("bytes"))
	testenv.Check(t, s.AddPost(t.Context(), post, files))
	return post.Ref()
}

func daysAgo(days int) blog.PostID { return blog.NewPostID(time.Now().AddDate(0, 0, -days)) }

func notificationsOf(t *testing.T, s store.Store, to blog.Login) []blog.Notification {
	return slices.DeleteFunc(must(s.Notifications(t.Context(), to, blog.Span{Limit: 99})), blog.Notification.IsErased)
}

var reactionTests = []test{
	{"likes are read by post and by user, and the last word wins whatever its clock", func(t *testing.T, s store.Store) {
		ctx, first, second, namesake := t.Context(), postBy(t, s, "ada", 1), postBy(t, s, "ada", 2), postBy(t, s, "eve", 1)
		like := func(post blog.PostRef, login blog.Login) blog.Like {
			return blog.Like{Post: post, Login: login, At: idAt(9).Time()}
		}
		for _, given := range []blog.Like{like(first, "dee"), like(first, "bob"), like(first, "bob"), like(first, "cy"), like(second, "bob"), like(second, "cy")} {
			testenv.Check(t, s.SetLike(ctx, given, true))
		}
		testenv.Check(t, s.SetLike(ctx, blog.Like{Post: first, Login: "cy", At: idAt(3).Time()}, false))
		same(t, "a page", must(s.Likes(ctx, first, "", 2)), []blog.Like{like(first, "bob"), like(first, "dee")})
		same(t, "after bob", must(s.Likes(ctx, first, "bob", 1)), []blog.Like{like(first, "dee")})
		same(t, "liked by cy", must(s.Liked(ctx, "cy", []blog.PostRef{first, second})), []blog.PostRef{second})
		same(t, "another author's post of the same id", must(s.Liked(ctx, "bob", []blog.PostRef{namesake})), nil)
		same(t, "bob's", must(s.LikedPosts(ctx, "bob", blog.Span{Limit: 9})), []blog.PostRef{second, first})
		same(t, "bob's older", must(s.LikedPosts(ctx, "bob", blog.Span{From: second.ID, Limit: 9})), []blog.PostRef{first})
		same(t, "bob's newer", must(s.LikedPosts(ctx, "bob", blog.Span{From: idAt(0), Ascending: true, Limit: 1})), []blog.PostRef{first})

		key := blog.CountKey{Subject: first, Of: blog.Likes}
		notDee := func(login blog.Login) bool { return login != "dee" }
		count, finished, err := s.Count(ctx, key, notDee, 3)
		same(t, "counted", []any{count, finished, err}, []any{1, true, nil})
		_, finished, err = s.Count(ctx, key, notDee, 1)
		same(t, "counted within one row", must(finished, err), false)
		testenv.Check(t, s.PutCount(ctx, key, 2, idAt(5).Time()))
		testenv.Check(t, s.PutCount(ctx, key, 7, idAt(4).Time()))
		same(t, "the count that began last", must(s.Counts(ctx, first)), map[blog.Counted]int{blog.Likes: 2})
	}},

	{"comments are paged oldest first, and a deleted one stays deleted", func(t *testing.T, s store.Store) {
		ctx, post := t.Context(), postBy(t, s, "ada", 1)
		comments := []blog.Comment{{Post: post, ID: blog.ID(idAt(2)), Login: "cy", Text: "it's 'good'"}, {Post: post, ID: blog.ID(idAt(3)), Login: "bob", Text: "b"}, {Post: post, ID: blog.ID(idAt(4)), Login: "cy", Text: "c"}}
		for _, comment := range slices.Backward(comments) {
			testenv.Check(t, s.AddComment(ctx, comment))
		}
		must(s.AddNotification(ctx, blog.Notification{ID: daysAgo(0), To: "ada", From: "bob", Type: blog.CommentNotification, Post: post, Comment: blog.ID(idAt(3))}))
		same(t, "a page", must(s.Comments(ctx, post, blog.ID{}, 2)), comments[:2])
		same(t, "who wrote before the last", must(s.Commenters(ctx, post, blog.ID(idAt(4)), 9)), []blog.Login{"bob", "cy"})
		testenv.Check(t, s.DeleteComment(ctx, comments[1]))
		same(t, "who wrote the last two", must(s.Commenters(ctx, post, blog.ID(idAt(9)), 2)), []blog.Login{"cy"})
		testenv.Check(t, s.AddComment(ctx, comments[1]))
		same(t, "after the first", must(s.Comments(ctx, post, blog.ID(idAt(2)), 1)), comments[2:])
		same(t, "its mark", found(s.Comment(ctx, post, blog.ID(idAt(3)))), &blog.Comment{Post: post, ID: blog.ID(idAt(3))})
		same(t, "its notification", notificationsOf(t, s, "ada"), nil)
		same(t, "cy's", must(blog.Collect(s.ReactionsBy(ctx, "cy"))), []blog.Reaction{{Post: post, Comment: blog.ID(idAt(2))}, {Post: post, Comment: blog.ID(idAt(4))}})
	}},

	{"a cause has one notification, which expires", func(t *testing.T, s store.Store) {
		ctx, post := t.Context(), postBy(t, s, "ada", 1)
		kept := []blog.Notification{
			{ID: daysAgo(1), To: "ada", From: "bob", Type: blog.LikeNotification, Post: post},
			{ID: daysAgo(89), To: "ada", From: "bob", Type: blog.SubscribeNotification},
		}
		for _, n := range append(kept, blog.Notification{ID: daysAgo(91), To: "ada", From: "cy", Type: blog.RequestNotification}) {
			same(t, "its id", must(s.AddNotification(ctx, n)), n.ID)
		}
		again := kept[0]
		again.ID = daysAgo(0)
		same(t, "the id of a repeat", must(s.AddNotification(ctx, again)), kept[0].ID)
		same(t, "read at first", must(s.ReadThrough(ctx, "ada")), blog.PostID{})
		testenv.Check(t, s.SetReadThrough(ctx, "ada", kept[0].ID))
		testenv.Check(t, s.SetReadThrough(ctx, "ada", kept[1].ID))
		same(t, "read", must(s.ReadThrough(ctx, "ada")), kept[0].ID)
		same(t, "all", notificationsOf(t, s, "ada"), kept)
		same(t, "newer", must(s.Notifications(ctx, "ada", blog.Span{From: daysAgo(99), Ascending: true, Limit: 1})), kept[1:])
		same(t, "older than any", must(s.Notifications(ctx, "ada", blog.Span{From: daysAgo(99), Limit: 1})), nil)
		same(t, "one", found(s.Notification(ctx, "ada", kept[1].ID)), &kept[1])
		testenv.Check(t, s.EraseNotification(ctx, kept[1]))
		same(t, "erased", found(s.Notification(ctx, "ada", kept[1].ID)), nil)
	}},

	{"a cause is told again once it is withdrawn, but not once it is dismissed", func(t *testing.T, s store.Store) {
		ctx, first := t.Context(), blog.Notification{ID: daysAgo(1), To: "ada", From: "bob", Type: blog.RequestNotification}
		again := first
		again.ID, first.Dismissed = daysAgo(0), true
		must(s.AddNotification(ctx, first))
		testenv.Check(t, s.DismissNotification(ctx, first))
		must(s.AddNotification(ctx, again))
		same(t, "dismissed", notificationsOf(t, s, "ada"), []blog.Notification{first})
		testenv.Check(t, s.WithdrawNotification(ctx, first.Cause()))
		same(t, "withdrawn", notificationsOf(t, s, "ada"), nil)
		must(s.AddNotification(ctx, again))
		same(t, "told again", notificationsOf(t, s, "ada"), []blog.Notification{again})
	}},
	{"suspensions are listed while they last", func(t *testing.T, s store.Store) {
		for _, login := range []blog.Login{"dee", "cy", "bob", "ada"} {
			testenv.Check(t, s.SetSuspension(t.Context(), login, true))
		}
		testenv.Check(t, s.SetSuspension(t.Context(), "bob", false))
		same(t, "after ada", must(s.Suspensions(t.Context(), "ada", 1)), []blog.Login{"cy"})
	}},
	{"a tag is paged across the years, and listed while it is in use", func(t *testing.T, s store.Store) {
		ctx, posts := t.Context(), []blog.PostRef{{Author: "ada", ID: daysAgo(0)}, {Author: "bob", ID: daysAgo(400)}, {Author: "ada", ID: daysAgo(9000)}}
		for _, post := range posts {
			testenv.Check(t, s.AddTag(ctx, "sea", post))
		}
		testenv.Check(t, s.AddTag(ctx, "seal", posts[0]))
		testenv.Check(t, s.AddTag(ctx, "sand", posts[0]))
		same(t, "newest", must(s.Tagged(ctx, "sea", blog.Span{Limit: 2})), posts[:2])
		same(t, "older", must(s.Tagged(ctx, "sea", blog.Span{From: posts[0].ID, Limit: 9})), posts[1:])
		same(t, "newer", must(s.Tagged(ctx, "sea", blog.Span{From: posts[2].ID, Ascending: true, Limit: 1})), posts[1:2])
		same(t, "tags", must(s.Tags(ctx, "sea", 2)), []blog.Tag{"sea", "seal"})
		testenv.Check(t, s.RemoveTag(ctx, "seal", posts[0]))
		same(t, "tags in use", must(s.Tags(ctx, "s", 9)), []blog.Tag{"sand", "sea"})
		same(t, "tags with a start", must(s.Tags(ctx, "sa", 9)), []blog.Tag{"sand"})
		same(t, "all tags", slices.Sorted(slices.Values(must(blog.Collect(s.AllTags(ctx))))), []blog.Tag{"sand", "sea"})
	}},

	{"purging a post or a user erases what others hold of it", func(t *testing.T, s store.Store) {
		ctx, posts := t.Context(), []blog.PostRef{postBy(t, s, "ada", 1), postBy(t, s, "ada", 2), postBy(t, s, "bob", 3)}
		for _, post := range posts {
			testenv.Check(t, s.AddTag(ctx, "sea", post))
			testenv.Check(t, s.PutCount(ctx, blog.CountKey{Subject: post, Of: blog.Likes}, 2, time.Now()))
			for i, login := range []blog.Login{"bob", "cy"} {
				testenv.Check(t, s.SetLike(ctx, blog.Like{Post: post, Login: login, At: idAt(4).Time()}, true))
				testenv.Check(t, s.AddComment(ctx, blog.Comment{Post: post, ID: blog.ID(idAt(5 + i)), Login: login, Text: "@dee"}))
				must(s.AddNotification(ctx, blog.Notification{ID: daysAgo(0), To: "dee", From: login, Type: blog.MentionNotification, Post: post, Comment: blog.ID(idAt(5 + i))}))
			}
		}
		testenv.Check(t, s.PutAvatar(ctx, "bob", []byte("face")))
		same(t, "the avatar", must(s.Avatar(ctx, "bob")), []byte("face"))
		testenv.Check(t, s.PurgePost(ctx, posts[0]))
		testenv.Check(t, s.PurgeUser(ctx, "bob"))

		left := posts[1]
		same(t, "cy's", len(must(blog.Collect(s.ReactionsBy(ctx, "cy")))), 2)
		same(t, "likes", must(s.Likes(ctx, left, "", 9)), []blog.Like{{Post: left, Login: "cy", At: idAt(4).Time()}})
		same(t, "comments", must(s.Comments(ctx, left, blog.ID{}, 9)), []blog.Comment{{Post: left, ID: blog.ID(idAt(6)), Login: "cy", Text: "@dee"}})
		same(t, "notifications", len(notificationsOf(t, s, "dee")), 1)
		same(t, "a purged post's counts", must(s.Counts(ctx, posts[0])), nil)
		same(t, "tagged", must(s.Tagged(ctx, "sea", blog.Span{Limit: 1})), []blog.PostRef{left})
		same(t, "the avatar", must(s.Avatar(ctx, "bob")), nil)
	}},
}
