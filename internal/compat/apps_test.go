package compat

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	phoneApp = blog.App{
		ID: "PHONE", Secret: blog.HashSecret("the app's secret"), Name: "Ada's phone", Website: "https://phone.example",
		Redirects: []string{"phone://", "https://phone.example/back"}, Scopes: blog.Scopes{"read", "write:media"},
	}
	readMark = blog.Marker{Login: "ada", Timeline: "home", LastRead: "17", Version: 3, UpdatedAt: longAgo}
)

// fillApps comes after all the users are made, since it gives each a number.
func fillApps(t *testing.T, s *app.Site) {
	ctx := t.Context()
	testenv.Check(t, s.Store.PutApp(ctx, phoneApp))
	for _, login := range []blog.Login{"ada", "gone"} {
		mark := readMark
		mark.Login = login
		testenv.Check(t, s.Store.PutMarker(ctx, mark))
		testenv.Check(t, s.Store.AddGrant(ctx, blog.Grant{
			TokenID: blog.TokenID{Login: login, Hash: blog.TokenHash{1}}, AppID: phoneApp.ID, AppName: phoneApp.Name, Scopes: phoneApp.Scopes, CreatedAt: longAgo,
		}))
	}
	upload := blog.Upload{Login: "gone", ID: blog.NewID(time.Now())}
	testenv.Check(t, s.Store.AddUpload(ctx, upload))
	_, err := s.Store.ClaimUpload(ctx, upload.Login, upload.ID, "a post's")
	testenv.Check(t, err)
	testenv.Check(t, s.Numbering.Publish(ctx, []blog.Login{"ada", "мария", "sam", "gone", "pia", "lou"}))
}

func wantApps(t *testing.T, s *app.Site) {
	ctx := t.Context()
	registered, err := s.OAuth.Client(ctx, phoneApp.ID, "the app's secret")
	testenv.Check(t, err)
	wantEqual(t, "the app", registered, phoneApp)
	markers, err := s.Store.Markers(ctx, "ada")
	testenv.Check(t, err)
	wantEqual(t, "the markers", markers, []blog.Marker{readMark})
	// Apps keep this number, so it must never change.
	login, err := s.Numbering.Login(ctx, 3297636060252690398)
	testenv.Check(t, err)
	wantEqual(t, "the login of ada's number", login, "ada")
}
