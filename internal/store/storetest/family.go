package storetest

import (
	"errors"
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var familyTests = []test{
	{"albums page newest first, and an edit does not bring back a deleted one", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		older := blog.Album{AlbumRef: blog.AlbumRef{Owner: "ada", ID: dayID(0)}, Title: "It's 'ours'", Imported: true}
		newer := blog.Album{AlbumRef: blog.AlbumRef{Owner: "ada", ID: dayID(1)}, Title: "海"}
		testenv.Check(t, errors.Join(s.PutAlbum(ctx, older, true), s.PutAlbum(ctx, newer, true)))
		newer.Shared = true
		testenv.Check(t, s.PutAlbum(ctx, newer, false))
		same(t, "the first page", must(s.Albums(ctx, "ada", blog.ID{}, 1)), []blog.Album{newer})
		same(t, "the second", must(s.Albums(ctx, "ada", newer.ID, 9)), []blog.Album{older})

		post := blog.PostRef{Author: "bob", ID: idAt(1)}
		testenv.Check(t, errors.Join(s.DeleteAlbum(ctx, newer.AlbumRef), s.PutAlbum(ctx, newer, false), s.AddToAlbum(ctx, newer.AlbumRef, post)))
		same(t, "a deleted album", found(s.Album(ctx, newer.AlbumRef)), nil)
		same(t, "its posts", must(s.AlbumPosts(ctx, newer.AlbumRef, blog.Span{Limit: 9})), nil)
	}},
	{"an album's posts page both ways, and go when they are purged", func(t *testing.T, s store.Store) {
		ctx, album := t.Context(), blog.AlbumRef{Owner: "ada", ID: dayID(0)}
		posts := []blog.PostRef{{Author: "bob", ID: idAt(3)}, {Author: "ada", ID: idAt(2)}, {Author: "bob", ID: idAt(1)}}
		testenv.Check(t, s.PutAlbum(ctx, blog.Album{AlbumRef: album}, true))
		for _, post := range slices.Concat(posts, posts) {
			testenv.Check(t, s.AddToAlbum(ctx, album, post))
		}
		same(t, "the newest", must(s.AlbumPosts(ctx, album, blog.Span{Limit: 2})), posts[:2])
		same(t, "newer ones", must(s.AlbumPosts(ctx, album, blog.Span{From: idAt(1), Ascending: true, Limit: 1})), posts[1:2])
		testenv.Check(t, errors.Join(s.PurgePost(ctx, posts[0]), s.RemoveFromAlbum(ctx, album, posts[1])))
		same(t, "what is left", must(s.AlbumPosts(ctx, album, blog.Span{Limit: 9})), posts[2:])
	}},
	{"devices are replaced by their id, and their owners are paged once each", func(t *testing.T, s store.Store) {
		ctx := t.Context()
		phone := blog.Device{Login: "ada", ID: blog.TokenHash{1}, Kind: blog.AppDevice, Endpoint: "https://a", Types: []blog.NotificationType{blog.LikeNotification}}
		for _, device := range []blog.Device{{Login: "ada", ID: phone.ID}, phone, {Login: "ada"}, {Login: "bob"}, {Login: "eve"}} {
			testenv.Check(t, s.PutDevice(ctx, device))
		}
		testenv.Check(t, s.DeleteDevice(ctx, blog.TokenID{Login: "eve"}))
		first := must(s.DeviceOwners(ctx, "", 1))
		same(t, "the owners", slices.Sorted(slices.Values(append(first, must(s.DeviceOwners(ctx, first[0], 9))...))), []blog.Login{"ada", "bob"})
		testenv.Check(t, s.DeleteDevice(ctx, blog.TokenID{Login: "ada"}))
		same(t, "ada's", must(s.Devices(ctx, "ada")), []blog.Device{phone})
	}},
}
