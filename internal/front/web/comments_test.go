package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

func TestALinkToACommentLeadsToAPageThatHasIt(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	post := s.Member("ada").Publish("")
	postID, err := blog.ParsePostID(post.ID)
	testenv.Check(t, err)
	var ids []string
	for i := range 1050 {
		id := blog.NewID(postID.Time().Add(time.Duration(i) * time.Millisecond))
		testenv.Check(t, s.Store.AddComment(t.Context(), blog.Comment{Post: blog.PostRef{Author: "ada", ID: postID}, ID: id, Login: "ada", Text: "hi"}))
		ids = append(ids, id.String())
	}
	for sought, firstShown := range map[int]int{0: 0, 99: 0, 100: 100, 250: 200, 1000: 1000, 1030: 1030} {
		address, fragment, _ := strings.Cut(s.Get(pageOf(post)+"?comment="+ids[sought]).Want(http.StatusSeeOther).Header.Get("Location"), "#")
		page := open(t, s.Client, address)
		wantEqual(t, "the first comment", page.find("class", "comment")[0].attribute("id"), "comment-"+ids[firstShown])
		wantEqual(t, "the one sought", page.attributes("id", fragment, "id"), "comment-"+ids[sought])
	}
}

func TestALinkToACommentTellsNothingOfAHiddenPost(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada := s.Member("ada")
	post := ada.Upload(testenv.Picture(0), "visibility", "me").Post()
	s.Member("bob").Get(pageOf(post) + "?comment=" + ada.Comment(post, "mine")).Want(http.StatusNotFound)
}

func TestAReportLeadsBackToItsSubjectUnlessABlockHidesThat(t *testing.T) {
	s := apptest.Embedded(t, app.Options{})
	ada, bob := s.Member("ada"), s.Member("bob")
	post := bob.Publish("")
	ofPost, ofComment := []string{"post", post.ID}, []string{"post", post.ID, "post_login", "bob", "comment", bob.Comment(post, "rude")}
	wantRedirect(t, send(ada, "/app/people/bob/report", ofPost...), pageOf(post)+"?done=reported")
	send(bob, "/app/people/ada/block").Want(http.StatusSeeOther)
	for _, fields := range [][]string{ofPost, ofComment} {
		wantRedirect(t, send(ada, "/app/people/bob/report", fields...), "/@bob?done=reported")
	}
}
