package compat

import (
	"errors"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/testenv"
)

const far = "bob@far.example"

var (
	farPost = blog.Post{Author: far, ID: id("7b1c8000-a8a0-11ee-8000-0102030405e1"), URI: "https://far.example/notes/1", Caption: "From afar", Images: []blog.Image{{
		Source: "https://far.example/1.png", Alt: "A hill", Media: blog.InOwnStore,
		Full: blog.Format{ContentType: "image/png", Width: 3, Height: 2}, Thumbnail: blog.Format{ContentType: "image/png", Width: 3, Height: 2},
	}}}
	farRepost = blog.Repost{Post: pair.Ref(), Login: far, ID: id("7b1c8000-a8a0-11ee-8000-0102030405e2")}
	farDomain = blog.Record{RecordKey: blog.RecordKey{Shelf: "domains", Name: "bad.example"}, Body: `"block"`}
)

func fillFederation(t *testing.T, s *app.Site) {
	ctx := t.Context()
	gones, err := s.Store.Posts(ctx, "gone", blog.Span{Limit: 1})
	testenv.Check(t, err)
	testenv.Check(t, errors.Join(
		s.Accounts.PutRemote(ctx, blog.User{Login: far, DisplayName: "Bob"}), s.Store.AddPost(ctx, &farPost, nil), s.Store.PutRecord(ctx, farDomain),
		s.Store.AddRepost(ctx, farRepost),
		s.Store.AddRepost(ctx, blog.Repost{Post: gones[0].Ref(), Login: far, ID: id("7b1c8000-a8a0-11ee-8000-0102030405e3")}),
		s.Store.AddRepost(ctx, blog.Repost{Post: farPost.Ref(), Login: "gone", ID: id("7b1c8000-a8a0-11ee-8000-0102030405e4")}),
		s.Tallies.Recount(ctx, blog.CountKey{Subject: pair.Ref(), Of: blog.Reposts}), s.Numbering.Publish(ctx, []blog.Login{far}),
	))
}

func wantFederation(t *testing.T, s *app.Site) {
	ctx := t.Context()
	seen, err := s.Posts.Get(ctx, blog.User{}, far, farPost.ID)
	testenv.Check(t, err)
	wantEqual(t, "a remote post", *seen.Post, farPost)
	wantEqual(t, "its author", seen.By.DisplayName, "Bob")
	reposts, err := s.Store.Reposts(ctx, pair.Ref(), "", 9)
	testenv.Check(t, err)
	wantEqual(t, "the reposts", reposts, []blog.Repost{farRepost})
	domains := federation.NewDomains(federation.DomainsConfig{Store: s.Store, Mode: federation.On, Now: time.Now})
	testenv.WantCode(t, "a blocked domain", domains.Admit(ctx, farDomain.Name), blog.Forbidden)
}
