package app_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/testenv"
)

type reportWithEvidence struct {
	ID       string
	Evidence struct {
		DisplayName string `json:"display_name"`
		Text        string
		Images      []struct{ URL, Alt string }
	}
}

func TestAReportKeepsWhatWasReportedUntilItIsSettled(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, boss := s.Member("ada"), s.Member("bob"), s.Admin("boss")
		own, post := ada.Publish(""), bob.Upload(testenv.Picture(1), "caption", "rude caption", "alt", "rude alt").Post()
		comment := bob.Comment(own, "rude comment")
		do(t, bob, "PATCH /users/bob", "display_name", "rude name", "bio", "rude bio")
		pictures := [][]byte{s.Get(post.Images[0].ThumbnailURL).Body, nil, s.Get(bob.SetAvatar(testenv.Picture(2))).Body}

		do(t, ada, "POST /reports", "username", "bob", "post", post.ID)
		do(t, ada, "POST /reports", "username", "bob", "post", own.ID, "post_login", "ada", "comment", comment)
		do(t, ada, "POST /reports", "username", "bob")
		do(t, bob, "PATCH "+post.Path(), "caption", "innocent", "alt", "innocent")
		equal(t, "the page after an edit", holds(do(t, boss, "GET /app/admin/reports"), "rude caption"), true)
		do(t, bob, "DELETE "+post.Path())
		do(t, bob, "DELETE "+own.Path()+"/comments/"+comment)
		do(t, bob, "PATCH /users/bob", "display_name", "", "bio", "")
		do(t, bob, "DELETE /users/bob/avatar")

		page := do(t, boss, "GET /app/admin/reports")
		for _, text := range []string{"rude caption", "rude alt", "rude comment", "rude name", "rude bio"} {
			equal(t, "the page has "+text, holds(page, text), true)
		}
		var reports []reportWithEvidence
		do(t, boss, "GET /reports").Decode(&reports)
		for i, want := range []string{"|rude caption|1", "|rude comment|0", "rude name|rude bio|1"} {
			kept := reports[i].Evidence
			equal(t, "the evidence", fmt.Sprint(kept.DisplayName, "|", kept.Text, "|", len(kept.Images)), want)
			for _, image := range kept.Images {
				equal(t, "the page has its picture", holds(page, image.URL), true)
				equal(t, "it is the same picture", bytes.Equal(boss.Get(image.URL).Want(http.StatusOK).Body, pictures[i]), true)
				ada.Get(image.URL).Want(http.StatusForbidden)
				do(t, boss, "DELETE /reports/"+reports[i].ID)
				boss.Get(image.URL).Want(http.StatusNotFound)
			}
		}
	})
}

func TestPeopleReportAcrossABlockAndLearnNothingByIt(t *testing.T) {
	apptest.OnEachStore(t, app.Options{}, func(t *testing.T, s *apptest.Site) {
		ada, bob, cy := s.Member("ada"), s.Member("bob"), s.Member("cy")
		posts := []testenv.Post{ada.Publish(""), bob.Publish("secret"), cy.Publish("")}
		var comments []string
		for _, post := range posts {
			comments = append(comments, bob.Comment(post, "secret"))
		}
		do(t, bob, "PATCH /users/bob?private=true")

		for blocker, block := range map[*testenv.Client]string{ada: "/blocks/bob", bob: "/blocks/ada"} {
			do(t, blocker, "PUT "+block)
			answers := []*testenv.Response{ada.Do("POST", "/reports", "username", "bob", "post", posts[1].ID)}
			for i, post := range posts {
				answers = append(answers, ada.Do("POST", "/reports", "username", "bob", "post", post.ID, "post_login", post.Login, "comment", comments[i]))
			}
			for _, answer := range answers {
				equal(t, "the answer tells what was written", holds(answer.Want(http.StatusCreated), "secret"), false)
			}
			do(t, blocker, "DELETE "+block)
		}
		ada.Do("POST", "/reports", "username", "bob", "post", posts[1].ID).Want(http.StatusNotFound)
	})
}
