package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// longest repeats a pattern, with a number that rises, until it is as long as a comment may be.
func longest(pattern string) string {
	var text []rune
	for i := 0; len(text) < blog.MaxCommentLength; i++ {
		text = append(text, []rune(strings.ReplaceAll(pattern, "N", fmt.Sprint(i)))...)
	}
	return string(text[:blog.MaxCommentLength])
}

// crowdedSite has one post with 1,000 comments of a text, and 100 newer posts with that as their caption and 20 alt texts.
func crowdedSite(t *testing.T, text string) (server *testenv.Server, post *blog.Post) {
	data, ctx := t.TempDir(), t.Context()
	database := testenv.OpenSQLite(t, data)
	ada := testenv.StoredUser("ada")
	ada.Bio = string([]rune(text)[:blog.MaxBioLength])
	_, err := database.CreateUser(ctx, ada)
	testenv.Check(t, err)
	var ids blog.IDs
	post, files := testenv.StoredPost("ada", ids.Next(time.Now()), "#thread", testenv.Picture(0))
	testenv.Check(t, database.AddPost(ctx, post, files))
	testenv.Check(t, database.AddTag(ctx, "thread", post.Ref()))
	for range 1000 {
		testenv.Check(t, database.AddComment(ctx, blog.Comment{Post: post.Ref(), ID: blog.ID(ids.Next(time.Now())), Login: "ada", Text: text}))
	}
	for range 100 {
		long, _ := testenv.StoredPost("ada", ids.Next(time.Now()), text, nil)
		long.Images[0].Alt = text
		for len(long.Images) < blog.MaxImages {
			long.Images = append(long.Images, long.Images[0])
		}
		testenv.Check(t, database.AddPost(ctx, long, nil))
	}
	server = testenv.NewServer(t, "--data", data, "--rate-limit", "off", "--log-level", "warn")
	server.Env = []string{"GOGC="} // It is measured as it comes.
	server.Start()
	return server, post
}

// crowd has 400 strangers read a path at once. Each must get the answer, or be told to come back.
func crowd(t *testing.T, server *testenv.Server, path string) {
	var served atomic.Int64
	for _, err := range testenv.Concurrently(400, func(int) error {
		answer, err := server.Open(http.MethodGet, path, "", nil)
		if err != nil {
			return err
		}
		defer answer.Body.Close()
		if answer.StatusCode != http.StatusOK && answer.Header.Get("Retry-After") == "" {
			return fmt.Errorf("%s: status %d", path, answer.StatusCode)
		}
		_, cutOff := io.Copy(io.Discard, answer.Body)
		if answer.StatusCode != http.StatusOK {
			return nil
		}
		if cutOff == nil { // A reader whom a busy machine stalls is cut off.
			served.Add(1)
		}
		return nil
	}) {
		testenv.Check(t, err)
	}
	_, peak := server.RSS()
	t.Logf("%.40s: %d served, peak RSS %d MiB", path, served.Load(), peak>>20)
	if served.Load() == 0 || peak > 512<<20 {
		t.Errorf("%s: %d were served, and the server took %d MiB", path, served.Load(), peak>>20)
	}
	server.Get(path).Want(http.StatusOK)
}

func TestACrowdThatReadsTheLargestAnswersStaysWithinMemory(t *testing.T) {
	testenv.Slow(t)
	// Each of these letters is four bytes, and twelve more in its tag's address.
	server, post := crowdedSite(t, longest("#"+strings.Repeat("𠀀", blog.MaxCommentLength/blog.MaxLinks-3)+"N"))
	var statuses []struct{ ID string }
	server.Get("/api/v1/timelines/tag/thread").Want(http.StatusOK).Decode(&statuses)
	for _, path := range []string{
		"/api/v1/statuses/" + statuses[0].ID + "/context",
		"/@ada/" + post.ID.String(),
		"/posts/ada/" + post.ID.String() + "/comments?limit=1000",
		"/everyone?limit=100",
	} {
		crowd(t, server, path)
	}
}
