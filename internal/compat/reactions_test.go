package compat

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	tagged = blog.Post{Author: "lou", ID: id("7b1c8000-a8a0-11ee-8000-0102030405cc"), Caption: "Low tide #Море", Images: pair.Images[1:]}
	remark = blog.Comment{Post: tagged.Ref(), ID: blog.ID(id("7b1c8001-a8a0-11ee-8000-0102030405dd")), Login: "ada", Text: "It's 'calm'\n🌊"}
	// The notifications are dated years ahead, so that they do not expire in a fixture.
	yearsAhead    = time.Date(2037, 1, 1, 0, 0, 0, 0, time.UTC)
	notifications = []blog.Notification{
		{ID: blog.PostIDAt(yearsAhead.Add(time.Second), [8]byte{}), To: "lou", From: "ada", Type: blog.CommentNotification, Post: tagged.Ref(), Comment: remark.ID},
		{ID: blog.PostIDAt(yearsAhead, [8]byte{}), To: "lou", From: "ada", Type: blog.LikeNotification, Post: tagged.Ref()},
	}
)

func fillReactions(t *testing.T, s *app.Site) {
	ctx := t.Context()
	_, err := s.Accounts.AddWithoutPassword(ctx, "lou")
	testenv.Check(t, err)
	lost := blog.Post{Author: "gone", ID: blog.NewPostID(longAgo), Caption: "#gone", Images: tie.Images}
	for _, post := range []blog.Post{tagged, lost} {
		testenv.Check(t, s.Posts.Insert(ctx, &post, filesOf(post)))
		testenv.Check(t, s.Accounts.SetAvatar(ctx, blog.User{Login: post.Author}, post.Author, testenv.Picture(0)))
		for _, login := range []blog.Login{"ada", "gone"} {
			testenv.Check(t, s.Store.SetLike(ctx, blog.Like{Post: post.Ref(), Login: login, At: longAgo}, true))
		}
		testenv.Check(t, s.Store.AddComment(ctx, blog.Comment{Post: post.Ref(), ID: blog.NewID(longAgo), Login: "gone", Text: "Bye"}))
		testenv.Check(t, s.Store.SetReadThrough(ctx, post.Author, notifications[1].ID))
	}
	testenv.Check(t, s.Store.AddComment(ctx, remark))
	for _, n := range append([]blog.Notification{
		{ID: blog.NewPostID(yearsAhead), To: "gone", From: "ada", Type: blog.SubscribeNotification},
		{ID: blog.NewPostID(yearsAhead), To: "ada", From: "gone", Type: blog.MentionNotification, Post: lost.Ref()},
	}, notifications...) {
		_, err := s.Store.AddNotification(ctx, n)
		testenv.Check(t, err)
	}
	for _, post := range []blog.PostRef{tagged.Ref(), lost.Ref()} {
		testenv.Check(t, s.Tallies.Recount(ctx, blog.CountKey{Subject: post, Of: blog.Likes}, blog.CountKey{Subject: post, Of: blog.Comments}))
	}
	testenv.Check(t, s.Tallies.Recount(ctx, blog.FollowersOf("ada"), blog.FollowersOf("мария"), blog.FollowersOf("sam")))
}

func wantReactions(t *testing.T, s *app.Site) {
	ctx, ada := t.Context(), blog.User{Login: "ada", Standing: blog.Active}
	page, err := s.Discovery.Tagged(ctx, ada, blog.PageQuery{Limit: 9}, "море")
	testenv.Check(t, err)
	posts, err := s.Views.Posts(ctx, ada, page.Posts, view.Expand{Reactions: true})
	testenv.Check(t, err)
	wantEqual(t, "the tagged posts", posts, []view.Post{{Post: &tagged, Tally: blog.Tally{Likes: 1, Comments: 1}, Liked: true}})
	comments, err := s.Store.Comments(ctx, tagged.Ref(), blog.ID{}, 9)
	testenv.Check(t, err)
	wantEqual(t, "the comments", comments, []blog.Comment{remark})

	lou, err := s.Store.User(ctx, "lou")
	testenv.Check(t, err)
	avatar, err := s.Accounts.Avatar(ctx, ada, "lou", lou.Avatar)
	testenv.Check(t, err)
	wantEqual(t, "the avatar", blog.AvatarVersion(avatar.Data), lou.Avatar)
	seen, err := blog.Collect(s.Notifications.List(ctx, lou, blog.PostID{}))
	if err != nil || len(seen) != 2 || seen[0].Notification != notifications[0] || seen[0].Read || seen[1].Notification != notifications[1] || !seen[1].Read {
		t.Errorf("the notifications are %+v, %v", seen, err)
	}
}

// wantFound checks that the users and subscriptions of any version are in search and in the numbers.
func wantFound(t *testing.T, s *app.Site) {
	people, err := s.Discovery.People(t.Context(), blog.User{}, "МАР", 9)
	testenv.Check(t, err)
	numbers, err := s.Views.Numbers(t.Context(), blog.User{}, people)
	testenv.Check(t, err)
	wantEqual(t, "the numbers of those found", numbers, []view.Numbers{{Posts: 1, Followers: 1}})
	// Of ada's three subscriptions one is to herself, and one to someone who is suspended.
	ada, err := s.Views.Profile(t.Context(), blog.User{}, "ada")
	testenv.Check(t, err)
	wantEqual(t, "ada's numbers", ada.Numbers, view.Numbers{Posts: 1, Subscriptions: 1})
}
