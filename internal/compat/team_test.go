package compat

import (
	"errors"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/about"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	warden   = blog.User{Login: "warden", Standing: blog.Active, Role: blog.Moderator, JoinedAt: longAgo, Trusted: true, Language: "ru", OnlyChosen: true}
	heldPost = blog.Post{Author: "warden", ID: id("7b1c8000-a8a0-11ee-8000-0102030405c1"), Caption: "Wait for it", Held: true, Images: []blog.Image{
		{Full: blog.Format{ContentType: "image/png", Width: 1, Height: 2, Bytes: 16}, Thumbnail: blog.Format{ContentType: "image/png", Width: 1, Height: 2, Bytes: 21}, BlurHash: "00TI:j", Media: "db"},
	}}
	application = blog.Application{ID: blog.ID(id("7b1c8000-a8a0-11ee-8000-0102030405c2")), Login: "Zed", DisplayName: "Z", Reason: "It's 'me'\n🌊", PasswordHash: "$hash"}
	serviceKey  = blog.ServiceKey{Name: "backend", Hash: blog.HashSecret("key_SAMPLE"), CreatedAt: longAgo}
	act         = blog.Act{ID: blog.ID(id("7b1c8000-a8a0-11ee-8000-0102030405c3")), By: "key:backend", Action: blog.RoleGiven, Subject: "gone", Detail: "admin"}
	aboutPage   = blog.AboutPage{About: "Our <club>", Rules: "Be kind\nNo ads", Contact: "ada@example.com"}
)

func fillTeam(t *testing.T, s *app.Site) {
	ctx := t.Context()
	_, userErr := s.Store.CreateUser(ctx, warden)
	_, applicationErr := s.Store.AddApplication(ctx, application)
	_, keyErr := s.Store.AddKey(ctx, serviceKey)
	testenv.Check(t, errors.Join(userErr, applicationErr, keyErr, s.Store.AddAct(ctx, act), s.Discovery.Index(ctx, warden.Login)))
	testenv.Check(t, s.About.Set(ctx, blog.Operator, about.Edit{About: &aboutPage.About, Rules: &aboutPage.Rules, Contact: &aboutPage.Contact}))
	testenv.Check(t, s.Numbering.Publish(ctx, []blog.Login{warden.Login}))
	for _, author := range []blog.Login{warden.Login, "gone"} {
		post := heldPost
		if post.Author = author; author == "gone" {
			post.ID = blog.NewPostID(longAgo)
		}
		testenv.Check(t, errors.Join(s.Posts.Restore(ctx, &post, filesOf(post)), s.Store.SetHeld(ctx, post.Ref(), true)))
	}
}

func wantTeam(t *testing.T, s *app.Site) {
	ctx := t.Context()
	user, err := s.Store.User(ctx, warden.Login)
	testenv.Check(t, err)
	user.Revision = 0
	wantEqual(t, "a moderator", user, warden)
	held, err := s.Store.HeldPosts(ctx, blog.Span{Limit: 1})
	testenv.Check(t, err)
	wantEqual(t, "the list of held posts", held, []blog.PostRef{heldPost.Ref()})
	seen, err := s.Posts.Get(ctx, warden, heldPost.Author, heldPost.ID)
	testenv.Check(t, err)
	wantEqual(t, "a held post", seen.Post, &heldPost)
	applications, err := s.Store.Applications(ctx, blog.ID{}, 9)
	testenv.Check(t, err)
	wantEqual(t, "the applications", applications, []blog.Application{application})
	admin, err := s.Accounts.AuthenticateKey(ctx, "key_SAMPLE")
	testenv.Check(t, err)
	acts, err := blog.Collect(s.Audit.Acts(ctx, admin, blog.ID{}))
	testenv.Check(t, err)
	wantEqual(t, "the audit log", acts, []blog.Act{act})
	page, err := s.About.Get(ctx)
	testenv.Check(t, err)
	wantEqual(t, "the about page", page, aboutPage)
}
