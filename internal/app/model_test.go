package app_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/view"
	"github.com/img2web/img2web/internal/testenv"
)

// socialModel is what a site should hold, kept in the plainest way.
type socialModel struct {
	users []blog.Login
	// posts are oldest first, and so are comments.
	posts    []*blog.Post
	comments []blog.Comment
	likes    map[blog.Like]bool
	follows  map[blog.Edge]bool
	// told has each notification without its id.
	told map[blog.Notification]bool
	// removed are the posts that were deleted, by themselves or with their author.
	removed []blog.PostRef
}

func newSocialModel() *socialModel {
	return &socialModel{likes: map[blog.Like]bool{}, follows: map[blog.Edge]bool{}, told: map[blog.Notification]bool{}}
}

func (m *socialModel) tell(n blog.Notification) {
	if n.To != n.From {
		m.told[n] = true
	}
}

func (m *socialModel) like(login blog.Login, post blog.PostRef) {
	m.likes[blog.Like{Post: post, Login: login}] = true
	m.tell(blog.Notification{To: post.Author, From: login, Type: blog.LikeNotification, Post: post})
}

func (m *socialModel) comment(c blog.Comment, mentioned blog.Login) {
	m.tell(blog.Notification{To: c.Post.Author, From: c.Login, Type: blog.CommentNotification, Post: c.Post, Comment: c.ID})
	if mentioned != c.Post.Author {
		m.tell(blog.Notification{To: mentioned, From: c.Login, Type: blog.MentionNotification, Post: c.Post, Comment: c.ID})
	}
	for _, earlier := range m.comments {
		if earlier.Post == c.Post && earlier.Login != c.Post.Author && earlier.Login != mentioned {
			m.tell(blog.Notification{To: earlier.Login, From: c.Login, Type: blog.ReplyNotification, Post: c.Post, Comment: c.ID})
		}
	}
	m.comments = append(m.comments, c)
}

func (m *socialModel) deleteComment(id blog.ID) {
	m.comments = slices.DeleteFunc(m.comments, func(c blog.Comment) bool { return c.ID == id })
	maps.DeleteFunc(m.told, func(n blog.Notification, _ bool) bool { return n.Comment == id })
}

func (m *socialModel) deletePost(post blog.PostRef) {
	m.removed = append(m.removed, post)
	m.posts = slices.DeleteFunc(m.posts, func(p *blog.Post) bool { return p.Ref() == post })
	m.comments = slices.DeleteFunc(m.comments, func(c blog.Comment) bool { return c.Post == post })
	maps.DeleteFunc(m.likes, func(like blog.Like, _ bool) bool { return like.Post == post })
	maps.DeleteFunc(m.told, func(n blog.Notification, _ bool) bool { return n.Post == post })
}

func (m *socialModel) deleteUser(login blog.Login) {
	for _, post := range slices.Clone(m.posts) {
		if post.Author == login {
			m.deletePost(post.Ref())
		}
	}
	m.users = slices.DeleteFunc(m.users, func(user blog.Login) bool { return user == login })
	m.comments = slices.DeleteFunc(m.comments, func(c blog.Comment) bool { return c.Login == login })
	maps.DeleteFunc(m.likes, func(like blog.Like, _ bool) bool { return like.Login == login })
	maps.DeleteFunc(m.follows, func(edge blog.Edge, _ bool) bool { return edge.From == login || edge.To == login })
	maps.DeleteFunc(m.told, func(n blog.Notification, _ bool) bool { return n.From == login || n.To == login })
}

func member(login blog.Login) blog.User { return testenv.StoredUser(login) }

func must[T any](value T, err error) func(*rapid.T) T {
	return func(t *rapid.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func same(t *rapid.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// check compares all that an instance shows with the model.
func (m *socialModel) check(ctx context.Context, t *rapid.T, s *app.Site) {
	viewer := member(m.users[0])
	newestFirst := slices.Clone(m.posts)
	slices.Reverse(newestFirst)
	all := blog.PageQuery{Limit: blog.MaxPageLimit}
	same(t, "everyone's posts", refsOf(must(s.Discovery.Everyone(ctx, viewer, all))(t).Posts), refsOf(newestFirst))
	same(t, "the tag's posts", refsOf(must(s.Discovery.Tagged(ctx, viewer, all, tag))(t).Posts), refsOf(newestFirst))
	for _, shown := range must(s.Views.Posts(ctx, viewer, m.posts, view.Expand{Reactions: true}))(t) {
		m.checkPost(ctx, t, s, viewer, shown)
	}
	for _, login := range m.users {
		m.checkUser(ctx, t, s, member(login))
	}
}

func refsOf(posts []*blog.Post) (refs []blog.PostRef) {
	for _, post := range posts {
		refs = append(refs, post.Ref())
	}
	return refs
}

func (m *socialModel) checkPost(ctx context.Context, t *rapid.T, s *app.Site, viewer blog.User, shown view.Post) {
	post := shown.Ref()
	wantLikers := slices.DeleteFunc(slices.Sorted(slices.Values(m.users)), func(login blog.Login) bool { return !m.likes[blog.Like{Post: post, Login: login}] })
	wantComments := slices.DeleteFunc(slices.Clone(m.comments), func(c blog.Comment) bool { return c.Post != post })
	var likers []blog.Login
	for _, user := range must(blog.Collect(s.Reactions.Likers(ctx, viewer, post, "")))(t) {
		likers = append(likers, user.Login)
	}
	var comments []blog.Comment
	for _, seen := range must(blog.Collect(s.Reactions.Comments(ctx, viewer, post, blog.ID{})))(t) {
		comments = append(comments, seen.Comment)
	}
	same(t, "who likes a post", likers, wantLikers)
	same(t, "its comments", comments, wantComments)
	same(t, "its tally", shown.Tally, blog.Tally{Likes: len(wantLikers), Comments: len(wantComments)})
	same(t, "whether the viewer likes it", shown.Liked, slices.Contains(wantLikers, viewer.Login))
}

func (m *socialModel) checkUser(ctx context.Context, t *rapid.T, s *app.Site, user blog.User) {
	var want view.Numbers
	for _, other := range m.users {
		want.Followers += count(other != user.Login && m.follows[testenv.Subscription(other, user.Login)])
		want.Subscriptions += count(other != user.Login && m.follows[testenv.Subscription(user.Login, other)])
	}
	for _, post := range m.posts {
		want.Posts += count(post.Author == user.Login)
	}
	same(t, "a profile's numbers", must(s.Views.Numbers(ctx, user, []blog.User{user}))(t)[0], want)

	var told []blog.Notification
	for _, seen := range must(blog.Collect(s.Notifications.List(ctx, user, blog.PostID{})))(t) {
		told = append(told, seen.Notification)
	}
	m.wantTold(t, "notifications", user.Login, told)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (m *socialModel) wantTold(t *rapid.T, what string, to blog.Login, told []blog.Notification) {
	for i := range told {
		told[i].ID = blog.PostID{}
	}
	byCause := func(a, b blog.Notification) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }
	want := slices.DeleteFunc(slices.SortedFunc(maps.Keys(m.told), byCause), func(n blog.Notification) bool { return n.To != to })
	same(t, what, slices.SortedFunc(slices.Values(told), byCause), want)
}

// checkStored looks beneath the services, which would hide what a deletion left.
func (m *socialModel) checkStored(ctx context.Context, t *rapid.T, s *app.Site) {
	for _, post := range m.removed {
		same(t, "a deleted post's likes", must(s.Store.Likes(ctx, post, "", 1))(t), "[]")
		same(t, "its comments", must(s.Store.Comments(ctx, post, blog.ID{}, 1))(t), "[]")
	}
	for _, login := range m.users {
		stored := must(blog.Collect(blog.WalkNotifications(ctx, login, s.Store.Notifications)))(t)
		m.wantTold(t, "stored notifications", login, slices.DeleteFunc(stored, blog.Notification.IsErased))
	}
	same(t, "the tag's pointers", len(must(s.Store.Tagged(ctx, tag, blog.Span{Limit: blog.PageSize}))(t)), len(m.posts))
}
