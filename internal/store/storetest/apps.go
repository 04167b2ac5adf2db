package storetest

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

var appTests = []test{
	{"a registration that is kept never gets its expiry back", func(t *testing.T, s store.Store) {
		ctx, kept := t.Context(), blog.App{
			ID: "one", Secret: blog.HashSecret("secret"), Name: "It's mine", Website: "https://app.example",
			Redirects: []string{"app://", "urn:ietf:wg:oauth:2.0:oob"}, Scopes: blog.Scopes{"read", "write:media"},
		}
		unused := kept
		unused.ExpiresAt = time.Now().Add(time.Hour).Truncate(time.Second)
		testenv.Check(t, s.PutApp(ctx, unused))
		same(t, "unused", found(s.App(ctx, "one")), &unused)
		testenv.Check(t, s.PutApp(ctx, kept))
		testenv.Check(t, s.PutApp(ctx, unused))
		same(t, "listed", must(s.Apps(ctx, "", 9)), []blog.App{kept})
		same(t, "after the last", must(s.Apps(ctx, "one", 9)), nil)
	}},

	{"a grant is taken once, and is no token", func(t *testing.T, s store.Store) {
		ctx, grant := t.Context(), blog.Grant{
			TokenID: blog.TokenID{Login: "ada", Hash: blog.TokenHash{1}}, AppID: "one", AppName: "Mine", Scopes: blog.Scopes{"read"},
			Generation: 3, CreatedAt: idAt(1).Time(), IsCode: true, Redirect: "app://", Challenge: "hash",
		}
		testenv.Check(t, s.AddGrant(ctx, grant))
		same(t, "stored", found(s.Grant(ctx, grant.TokenID)), &grant)
		same(t, "listed", must(s.Grants(ctx, "ada")), []blog.Grant{grant})
		same(t, "as a token", found(s.Token(ctx, grant.TokenID)), nil)
		same(t, "taken", must(s.TakeGrant(ctx, grant.TokenID)), true)
		same(t, "taken again", must(s.TakeGrant(ctx, grant.TokenID)), false)
		same(t, "gone", found(s.Grant(ctx, grant.TokenID)), nil)
	}},

	{"a marker is replaced, and a number leads to its login", func(t *testing.T, s store.Store) {
		ctx, marker := t.Context(), blog.Marker{Login: "ada", Timeline: "home", LastRead: "17", Version: 2, UpdatedAt: idAt(2).Time()}
		testenv.Check(t, s.PutMarker(ctx, blog.Marker{Login: "ada", Timeline: "home", UpdatedAt: idAt(1).Time()}))
		testenv.Check(t, s.PutMarker(ctx, marker))
		same(t, "markers", must(s.Markers(ctx, "ada")), []blog.Marker{marker})
		testenv.Check(t, s.AddAccountNumber(ctx, "ada"))
		same(t, "ada's number", must(s.NumberedLogin(ctx, blog.Login("ada").Number())), "ada")
		same(t, "another", must(s.NumberedLogin(ctx, 17)), "")
	}},

	{"an upload is replaced only if it is as it was read", func(t *testing.T, s store.Store) {
		ctx, read := t.Context(), blog.Upload{Login: "ada", ID: blog.ID(idAt(1))}
		read.Name = read.ID
		testenv.Check(t, s.AddUpload(ctx, read))
		further, failed := read, read
		further.Transcoding.Percent, failed.Transcoding.Failure = 40, "damaged"
		same(t, "replaced", must(s.ReplaceUpload(ctx, read, further)), true)
		same(t, "replaced after a change", must(s.ReplaceUpload(ctx, read, failed)), false)
		same(t, "its progress", must(s.Uploads(ctx, "ada", read.ID.Time().Add(-time.Hour)))[0].Transcoding, further.Transcoding)
		testenv.Check(t, s.DeleteUpload(ctx, "ada", read.ID))
		same(t, "replaced once deleted", must(s.ReplaceUpload(ctx, further, failed)), false)
	}},
	{"an upload has one claim at a time", func(t *testing.T, s store.Store) {
		ctx, id := t.Context(), idAt(1)
		testenv.Check(t, s.AddUpload(ctx, blog.Upload{Login: "ada", ID: blog.ID(id)}))
		same(t, "claimed", must(s.ClaimUpload(ctx, "ada", blog.ID(id), "one")), blog.Taken)
		same(t, "claimed again", must(s.ClaimUpload(ctx, "ada", blog.ID(id), "one")), blog.Held)
		testenv.Check(t, s.ReleaseUpload(ctx, "ada", blog.ID(id), "two"))
		same(t, "claimed by another", must(s.ClaimUpload(ctx, "ada", blog.ID(id), "two")), blog.Denied)
		testenv.Check(t, s.ReleaseUpload(ctx, "ada", blog.ID(id), "one"))
		same(t, "claimed once released", must(s.ClaimUpload(ctx, "ada", blog.ID(id), "two")), blog.Taken)
		testenv.Check(t, s.DeleteUpload(ctx, "ada", blog.ID(id)))
		same(t, "claimed once deleted", must(s.ClaimUpload(ctx, "ada", blog.ID(id), "three")), blog.Denied)
	}},
	{"an upload gives up its picture to its post", func(t *testing.T, s store.Store) {
		ctx, upload := t.Context(), blog.Upload{
			Login: "ada", ID: blog.ID(idAt(5)), Offer: blog.Offer{Caption: "Dusk"}, Spare: true,
			Image: blog.Image{Full: blog.Format{ContentType: "image/png", Width: 4, Height: 3, Bytes: 5}, BlurHash: "L6", Name: blog.ID(idAt(5))},
		}
		testenv.Check(t, s.AddUpload(ctx, blog.Upload{Login: "ada", ID: blog.ID(idAt(1))}))
		testenv.Check(t, s.AddUpload(ctx, upload))
		upload.Alt = "a cat"
		testenv.Check(t, s.DescribeUpload(ctx, upload))
		same(t, "described", must(s.Uploads(ctx, "ada", idAt(3).Time())), []blog.Upload{upload})
		upload.Post, upload.Position = idAt(6), 2
		testenv.Check(t, s.AttachUpload(ctx, upload))
		upload.Image, upload.Offer = blog.Image{}, blog.Offer{}
		testenv.Check(t, s.ExpireUploads(ctx, idAt(3).Time()))
		same(t, "recent", must(s.Uploads(ctx, "ada", idAt(3).Time())), []blog.Upload{upload})
		testenv.Check(t, s.DeleteUpload(ctx, "ada", upload.ID))
		same(t, "deleted", must(s.Uploads(ctx, "ada", idAt(3).Time())), nil)
	}},
}
