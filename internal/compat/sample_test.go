package compat

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/img2web/img2web/feed"
	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/service/account"
	"github.com/img2web/img2web/internal/service/stats"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// longAgo precedes every fixture, so that no stored token has expired.
var longAgo = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// century keeps the sample's trash from expiring.
const century = 100 * 365 * 24 * time.Hour

func siteOn(database store.Store) *app.Site {
	return app.New(apptest.Alone(database), app.Options{TrashTime: century, Now: func() time.Time { return longAgo }})
}

func id(text string) blog.PostID {
	parsed, err := blog.ParsePostID(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

var (
	pair = blog.Post{Author: "ada", ID: id("c232ab00-9414-11ec-b3c8-9f6bdeced846"), Caption: "Two at dawn 🌅\n'so' \"<b>\"", Images: []blog.Image{
		{Full: blog.Format{ContentType: "image/jpeg", Width: 2048, Height: 1536, Bytes: 13}, Thumbnail: blog.Format{ContentType: "image/webp", Width: 640, Height: 480, Bytes: 18}, Alt: "A harbour", BlurHash: "LEHV6nWB2yk8pyo0adR*.7kCMdnj", Media: "db"},
		{Full: blog.Format{ContentType: "image/png", Width: 30, Height: 40, Bytes: 13}, Thumbnail: blog.Format{ContentType: "image/gif", Width: 3, Height: 4, Bytes: 18}, BlurHash: "L6PZfSi_.AyE_3t7t7R**0o#DgR4", Media: "db"},
	}}
	// tie is as old as pair, and is the newer only if the rest of an id is read as signed bytes.
	tie = blog.Post{Author: "мария", ID: id("c232ab00-9414-11ec-b348-9f6bdeced846"), Caption: "Привет", Images: []blog.Image{
		{Full: blog.Format{ContentType: "image/png", Width: 1, Height: 2, Bytes: 20}, Thumbnail: blog.Format{ContentType: "image/png", Width: 1, Height: 2, Bytes: 25}, BlurHash: "00TI:j", Media: "db"},
	}}
	hidden  = blog.Post{Author: "sam", ID: id("5e8a4000-0b1d-11ee-8000-010203040506"), Images: pair.Images[1:]}
	remains = blog.Post{Author: "ada", ID: id("7b1c8000-a8a0-11ee-8000-010203040506"), Deleted: true}
)

// filesOf gives each file bytes that name it, and that a conversion to text would spoil.
func filesOf(post blog.Post) (files []blog.File) {
	for _, file := range post.FileIDs() {
		files = append(files, blog.File{FileID: file, Data: fmt.Appendf(nil, "%s %d %s\x00\xff\n", post.Author, file.Position, file.Rendition)})
	}
	return files
}

// addition is the sample of a kind of data that came after version 1. Its fill puts a row in each of
// its tables that stays, and one that names the user "gone", who is then deleted.
type addition struct {
	since      int
	fill, want func(t *testing.T, s *app.Site)
}

var additions = []addition{
	{2, fillInvites, wantInvites},
	{2, fillImports, wantImports},
	{2, fillReactions, wantReactions},
	{2, fillApps, wantApps},
	{3, fillModeration, wantModeration},
	{3, fillVisibility, wantVisibility},
	{3, fillPhotos, wantPhotos},
	{3, fillTeam, wantTeam},
	{3, fillFamily, wantFamily},
	{3, fillFederation, wantFederation},
}

func fillBeforeDeletion(t *testing.T, s *app.Site) (token string) {
	ctx := t.Context()
	token, err := s.Accounts.SignUp(ctx, account.Newcomer{Login: "ada", Password: "correct horse"})
	testenv.Check(t, err)
	for _, login := range []blog.Login{"мария", "sam", "gone"} {
		_, err := s.Accounts.AddWithoutPassword(ctx, login)
		testenv.Check(t, err)
	}
	_, err = s.Accounts.EditProfile(ctx, blog.User{Login: "ada"}, "ada", account.ProfileEdit{DisplayName: new("Ada L."), Bio: new("Counts things.")})
	testenv.Check(t, err)
	for _, author := range []blog.Login{"ada", "мария", "sam", "gone"} {
		testenv.Check(t, s.Store.AddEdge(ctx, testenv.Subscription("ada", author)))
	}
	regretted := remains
	regretted.Deleted, regretted.Images = false, pair.Images
	for _, post := range []blog.Post{pair, tie, hidden, regretted} {
		testenv.Check(t, s.Posts.Insert(ctx, &post, filesOf(post)))
	}
	testenv.Check(t, s.Posts.Delete(ctx, blog.Operator, "ada", remains.ID))
	testenv.Check(t, s.Accounts.SetRole(ctx, blog.Operator, "ada", blog.Admin))
	testenv.Check(t, s.Accounts.SetSuspended(ctx, blog.Operator, "sam", true))
	for _, addition := range additions {
		addition.fill(t, s)
	}
	s.Close()
	return token
}

// fill makes the sample site with this release's code, and returns a token of ada's.
// The deletion comes when the site has stopped, so its task stays stored.
func fill(t *testing.T, s *app.Site) (token string) {
	token = fillBeforeDeletion(t, s)
	testenv.Check(t, s.Accounts.Delete(t.Context(), blog.Operator, "gone"))
	return token
}

// wantSample checks that a store holds the sample site, and still takes writes as it should.
func wantSample(t *testing.T, database store.Store, version int) {
	ctx, s := t.Context(), siteOn(database)
	wantUsers(t, s)
	wantDerived(t, s)
	wantFound(t, s)
	for _, addition := range additions {
		if addition.since <= version {
			addition.want(t, s)
		}
	}
	// As a repeated import would, which must not revive the post.
	revived := remains
	revived.Deleted, revived.Images = false, pair.Images
	testenv.Check(t, s.Posts.Insert(ctx, &revived, filesOf(revived)))
	for _, want := range []blog.Post{pair, tie, hidden, remains} {
		got, _, err := database.Post(ctx, want.Author, want.ID)
		testenv.Check(t, err)
		wantEqual(t, "post", got, want)
		wantFiles(t, s, want)
	}
	home, err := s.Feed.Page(ctx, testenv.StoredUser("ada"), feed.Subscriptions, blog.PageQuery{Limit: 10})
	testenv.Check(t, err)
	wantEqual(t, "ada's feed", home.Posts, []*blog.Post{&tie, &pair})
	wantEqual(t, "the date", pair.ID.Time(), time.Date(2022, 2, 22, 19, 22, 22, 0, time.UTC))

	_, err = s.Posts.Edit(ctx, blog.User{Login: "ada"}, "ada", pair.ID, blog.Edit{Caption: new("edited")})
	testenv.Check(t, err)
	edited, err := s.Posts.Get(ctx, blog.User{}, "ada", pair.ID)
	testenv.Check(t, err)
	wantEqual(t, "the edited caption", edited.Caption, "edited")
}

func wantUsers(t *testing.T, s *app.Site) {
	ctx := t.Context()
	for _, want := range []blog.User{
		{Login: "ada", Standing: "active", DisplayName: "Ada L.", Bio: "Counts things.", Role: blog.Admin},
		{Login: "мария", Standing: "active"},
		{Login: "sam", Standing: "suspended"},
		{Login: "gone", Standing: "deleted"},
	} {
		got, err := s.Store.User(ctx, want.Login)
		testenv.Check(t, err)
		got.PasswordHash, got.TokenGeneration, got.Revision, got.JoinedAt = "", 0, 0, time.Time{}
		wantEqual(t, "user", got, want)
	}
	testenv.Check(t, s.Accounts.ConfirmPassword(ctx, "ada", "correct horse"))
	wantEqual(t, "another password", blog.CodeOf(s.Accounts.ConfirmPassword(ctx, "ada", "correct house")), blog.WrongPassword)
	reads, err := s.Store.Logins(ctx, blog.Subscription.From("ada"), "", 10)
	testenv.Check(t, err)
	wantEqual(t, "subscriptions", reads, []blog.Login{"ada", "sam", "мария"})
	readers, err := s.Store.Logins(ctx, blog.Subscription.To("мария"), "", 10)
	testenv.Check(t, err)
	wantEqual(t, "followers", readers, []blog.Login{"ada"})
}

// wantDerived checks what an upgrade or a restore works out from the data of any version.
func wantDerived(t *testing.T, s *app.Site) {
	_, err := s.Accounts.AddWithoutPassword(t.Context(), "мαρия")
	wantEqual(t, "a lookalike of an old login", blog.CodeOf(err), blog.LoginTaken)
	summary, err := s.Stats.Summary(t.Context(), blog.Operator, stats.Period{})
	if err != nil || summary.Posts < 3 {
		t.Errorf("all time has %d posts, want at least the 3 that are here (%v)", summary.Posts, err)
	}
}

func wantFiles(t *testing.T, s *app.Site, post blog.Post) {
	t.Helper()
	for _, want := range filesOf(post) {
		got, err := s.Posts.File(t.Context(), &post, want.FileID)
		testenv.Check(t, err)
		wantEqual(t, post.Path(want.FileID), got, want.Data)
	}
}

// sameSum lets a file from before there were checksums gain one.
func sameSum(a, b blog.Checksum) bool { return a == b || a.IsZero() || b.IsZero() }

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Transformer("post", blog.PostID.String), cmp.Transformer("id", blog.ID.String), cmp.Comparer(sameSum)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
