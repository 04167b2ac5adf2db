package compat

import (
	"slices"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/testenv"
)

// pia is private and behind a gateway. She has an edge of each kind, and so has gone, both ways.
var (
	piasEdges = []blog.Edge{
		{From: "pia", Relation: blog.Block, To: "sam"},
		{From: "pia", Relation: blog.Mute, To: "мария"},
		{From: "мария", Relation: blog.Request, To: "pia"},
	}
	report = blog.Report{ID: blog.ID(id("7b1c8000-a8a0-11ee-8000-0102030405aa")), Reporter: "pia", Accused: "ada", PostAuthor: "ada", Post: pair.ID, Reason: "It's too early"}
	undone = blog.Post{Author: "pia", ID: id("7b1c8000-a8a0-11ee-8000-0102030405bb"), Deleted: true, Undone: true}
)

func fillInvites(t *testing.T, s *app.Site) {
	ctx := t.Context()
	pia, err := s.Accounts.Admit(ctx, account.Newcomer{Login: "pia", GatewayID: "auth0|17"})
	testenv.Check(t, err)
	_, err = s.Accounts.EditProfile(ctx, pia, "pia", account.ProfileEdit{Private: new(true)})
	testenv.Check(t, err)
	_, _, err = s.Accounts.Invite(ctx, blog.Operator, 3, 7)
	testenv.Check(t, err)
	testenv.Check(t, s.Store.AddReport(ctx, report))
	imported := blog.Post{Author: "pia", ID: undone.ID, Images: tie.Images}
	testenv.Check(t, s.Posts.Insert(ctx, &imported, filesOf(imported)))
	testenv.Check(t, s.Posts.Undo(ctx, "pia", undone.ID))
	for _, edge := range piasEdges {
		testenv.Check(t, s.Store.AddEdge(ctx, edge))
	}

	for _, relation := range blog.Relations {
		testenv.Check(t, s.Store.AddEdge(ctx, relation.From("gone").Edge("pia")))
		testenv.Check(t, s.Store.AddEdge(ctx, relation.To("gone").Edge("pia")))
	}
	for _, about := range []blog.Report{{Reporter: "gone", Accused: "ada"}, {Reporter: "ada", Accused: "gone"}} {
		about.ID = blog.NewID(longAgo)
		testenv.Check(t, s.Store.AddReport(ctx, about))
	}
	testenv.Check(t, s.Accounts.Bind(ctx, "gone", "gone@example.com"))
	testenv.Check(t, s.Accounts.SetPassword(ctx, "gone", testenv.Password))
	_, _, err = s.Accounts.SignIn(ctx, "gone", testenv.Password)
	testenv.Check(t, err)
	lost := blog.Post{Author: "gone", ID: blog.NewPostID(longAgo), Images: tie.Images}
	testenv.Check(t, s.Posts.Insert(ctx, &lost, filesOf(lost)))
}

func wantInvites(t *testing.T, s *app.Site) {
	ctx := t.Context()
	pia, err := s.Accounts.Identify(ctx, "auth0|17")
	if err != nil || pia.Login != "pia" || !pia.Private {
		t.Errorf("the gateway's id gives %+v, %v", pia, err)
	}
	relationships, err := s.Store.Relationships(ctx, "pia")
	testenv.Check(t, err)
	wantEqual(t, "pia's relationships", relationships, blog.Relationships{Blocks: blog.Logins{"sam"}, Mutes: blog.Logins{"мария"}})
	waiting, err := s.Store.Logins(ctx, blog.Request.To("pia"), "", 9)
	testenv.Check(t, err)
	wantEqual(t, "requests", waiting, []blog.Login{"мария"})
	reports, err := s.Store.Reports(ctx, blog.ID{}, 9)
	testenv.Check(t, err)
	if !slices.Contains(reports, report) {
		t.Errorf("the reports are %v", reports)
	}
	invites, err := s.Accounts.Invites(ctx, blog.Operator)
	if err != nil || len(invites) != 1 || invites[0].Uses != 3 || invites[0].Hash == (blog.SecretHash{}) {
		t.Errorf("the invitations are %v, %v", invites, err)
	}
	mark, _, err := s.Store.Post(ctx, "pia", undone.ID)
	testenv.Check(t, err)
	wantEqual(t, "an undone post", mark, undone)
}
