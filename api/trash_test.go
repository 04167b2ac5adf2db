package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

const trashTime = 30 * 24 * time.Hour

func TestATrashedPostIsGoneUntilItIsBroughtBackWhole(t *testing.T) {
	testenv.EachStore(t, func(t *testing.T, s store.Store) {
		site := serveOn(t, s, app.Options{TrashTime: trashTime})
		ada, bob, boss := site.Member("ada"), site.Member("bob"), site.Admin("boss")
		bob.Subscribe("ada")
		post := ada.Publish("#sea")
		bob.Like(post)
		bob.Comment(post, "lovely")
		for range 2 {
			ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
		}

		for _, caller := range []*testenv.Client{site.Client, ada, bob, boss} {
			for _, path := range []string{post.Path(), post.Images[0].URL, post.Images[0].URL + "/original", post.Path() + "/comments"} {
				caller.Get(path).Want(http.StatusNotFound)
			}
			equal(t, "the tag's page", caller.Get("/tags/sea").Captions(), "")
		}
		equal(t, "bob's feed", bob.Get("/feed").Captions(), "")
		equal(t, "bob's trash", bob.Get("/trash").Captions(), "")
		inTrash := ada.Get("/trash").Posts()[0].Images[0].ThumbnailURL
		contains(t, ada.Get(inTrash).Want(http.StatusOK).Header.Get("Cache-Control"), "private")
		boss.Get(inTrash).Want(http.StatusNotFound)
		bob.Do("POST", "/trash/"+post.ID+"/restore").Want(http.StatusNotFound)

		testenv.Check(t, site.Upkeep.Repair(t.Context()))
		for range 2 {
			ada.Do("POST", "/trash/"+post.ID+"/restore").Want(http.StatusNoContent)
		}
		var back struct{ Likes, Comments int }
		bob.Get(post.Path() + "?expand=reactions").Want(http.StatusOK).Decode(&back)
		equal(t, "its likes and comments", fmt.Sprint(back), "{1 1}")
		equal(t, "bob's feed", bob.Get("/feed").Captions(), "#sea")
		equal(t, "the tag's page", bob.Get("/tags/sea").Captions(), "#sea")
		equal(t, "the trash", ada.Get("/trash").Captions(), "")
	})
}

func TestWhatPassesTheTrashByOrLeavesItIsGoneForGood(t *testing.T) {
	var skipped atomic.Int64
	site := serve(t, app.Options{TrashTime: trashTime, Now: func() time.Time { return time.Now().Add(time.Duration(skipped.Load())) }})
	ada, boss := site.Member("ada"), site.Admin("boss")
	trashed := func(post testenv.Post) testenv.Post {
		ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
		return post
	}
	for name, erase := range map[string]func(post testenv.Post){
		"forever":              func(post testenv.Post) { ada.Do("DELETE", post.Path()+"?forever=true").Want(http.StatusNoContent) },
		"removed":              func(post testenv.Post) { boss.Do("DELETE", post.Path()).Want(http.StatusNoContent) },
		"removed from a trash": func(post testenv.Post) { boss.Do("DELETE", trashed(post).Path()).Want(http.StatusNoContent) },
		"erased":               func(post testenv.Post) { ada.Do("DELETE", "/trash/"+trashed(post).ID).Want(http.StatusNoContent) },
		"emptied": func(post testenv.Post) {
			trashed(post)
			ada.Do("DELETE", "/trash").Want(http.StatusNoContent)
		},
		"expired": func(post testenv.Post) {
			trashed(post)
			skipped.Add(int64(trashTime))
			id, _ := blog.ParsePostID(post.ID)
			testenv.Check(t, site.Posts.Expire(t.Context(), blog.PostRef{Author: "ada", ID: id}))
			skipped.Store(0)
		},
	} {
		post := ada.Publish(name)
		erase(post)
		equal(t, name+": the trash", ada.Get("/trash").Captions(), "")
		ada.Do("POST", "/trash/"+post.ID+"/restore").Want(http.StatusNotFound)
		wantGone(t, site, post)
	}
}

func TestTheTrashCountsTowardTheQuotaAndGivesWayOldestFirst(t *testing.T) {
	// A post is its picture, and the same again as its thumbnail.
	picture := testenv.Noise(1, 100, 100)
	postBytes := 2 * len(picture)
	var clock atomic.Int64
	site := serve(t, app.Options{TrashTime: trashTime, Quota: int64(3*postBytes + 100), Now: func() time.Time { return time.Now().Add(time.Duration(clock.Add(1e6))) }})
	ada := site.Member("ada")
	posts := map[string]testenv.Post{}
	for name := range strings.FieldsSeq("a b c") {
		posts[name] = ada.Upload(picture, "caption", name).Post()
	}
	for name := range strings.FieldsSeq("b a") {
		ada.Do("DELETE", posts[name].Path()).Want(http.StatusNoContent)
	}
	var usage struct {
		blog.Amount
		Trash blog.Amount
	}
	ada.Get("/users/ada/usage").Decode(&usage)
	equal(t, "in all", usage.Amount, blog.Amount{Posts: 1, Bytes: int64(3 * postBytes)})
	equal(t, "in the trash", usage.Trash, blog.Amount{Posts: 2, Bytes: int64(2 * postBytes)})
	equal(t, "the second page", ada.Get("/trash?limit=1&before="+posts["b"].ID).Captions(), "a")

	ada.Upload(testenv.Noise(1, 170, 170)).WantProblem(http.StatusRequestEntityTooLarge, "quota_exceeded")
	equal(t, "after a post that could never fit", ada.Get("/trash").Captions(), "b a")
	ada.Upload(picture).Want(http.StatusOK)
	equal(t, "after one that needed room", ada.Get("/trash").Captions(), "a")
}
