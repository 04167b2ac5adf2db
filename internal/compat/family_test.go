package compat

import (
	"errors"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	summer = blog.Album{AlbumRef: blog.AlbumRef{Owner: "warden", ID: blog.ID(id("7b1c8000-a8a0-11ee-8000-0102030405d1"))}, Title: "It's 'summer' 🌊", Shared: true, Imported: true}
	bell   = blog.Bell.From("warden").Edge("ada")
)

func fillFamily(t *testing.T, s *app.Site) {
	ctx, lost := t.Context(), blog.Album{AlbumRef: blog.AlbumRef{Owner: "gone", ID: summer.ID}, Title: "Lost"}
	testenv.Check(t, errors.Join(s.Store.PutAlbum(ctx, summer, true), s.Store.PutAlbum(ctx, lost, true), s.Store.AddEdge(ctx, bell)))
	gones, err := s.Store.Posts(ctx, "gone", blog.Span{Limit: 1})
	testenv.Check(t, err)
	for _, album := range []blog.AlbumRef{summer.AlbumRef, lost.AlbumRef} {
		testenv.Check(t, errors.Join(s.Store.AddToAlbum(ctx, album, pair.Ref()), s.Store.AddToAlbum(ctx, album, gones[0].Ref())))
		testenv.Check(t, s.Store.PutDevice(ctx, blog.Device{Login: album.Owner, ID: blog.TokenHash{7}, Kind: blog.GatewayDevice, Endpoint: "https://push.example/1"}))
	}
}

func wantFamily(t *testing.T, s *app.Site) {
	ctx := t.Context()
	albums, err := s.Store.Albums(ctx, summer.Owner, blog.ID{}, 9)
	testenv.Check(t, err)
	wantEqual(t, "the albums", albums, []blog.Album{summer})
	posts, err := s.Store.AlbumPosts(ctx, summer.AlbumRef, blog.Span{Limit: 9})
	testenv.Check(t, err)
	wantEqual(t, "an album's posts", posts, []blog.PostRef{pair.Ref()})
	rings, err := s.Store.HasEdge(ctx, bell)
	testenv.Check(t, err)
	wantEqual(t, "a bell", rings, true)
}
