package cassandra_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gocql/gocql"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/app/apptest"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

func tappedSite(t *testing.T) (*apptest.Site, *cassandra.Tap) {
	config, tap := testenv.Keyspace(t), new(cassandra.Tap)
	tap.Attach(&config)
	running := apptest.Serve(t, apptest.Alone(testenv.OpenCassandra(t, config)), app.Options{})
	tap.Drain()
	return running, tap
}

func TestPostIsOneWriteWhateverTheFollowers(t *testing.T) {
	running, tap := tappedSite(t)
	var requests []int
	for _, followers := range []int{0, 1000} {
		author := running.SignUp(fmt.Sprint("author", followers))
		for i := range followers {
			testenv.Check(t, running.Store.AddEdge(t.Context(), testenv.Subscription(blog.Login(fmt.Sprint("fan", i)), blog.Login(author.Login))))
		}
		tap.Drain()
		author.Publish("hello")
		// Activity is written every few seconds, however many posts there were.
		sent := slices.DeleteFunc(tap.Drain(), func(s cassandra.Sent) bool { return strings.Contains(s.Statements[0], "activity") })
		requests = append(requests, len(sent))
		writes := slices.DeleteFunc(sent, func(s cassandra.Sent) bool { return strings.HasPrefix(s.Statements[0], "SELECT") })
		if len(writes) != 1 {
			t.Fatalf("%d followers: writes are %v, want one", followers, writes)
		}
		if keys := slices.Compact(writes[0].PartitionKeys); len(keys) != 1 || keys[0] != blog.Login(author.Login) {
			t.Errorf("the write spans partitions %v, and so is not one mutation", keys)
		}
	}
	if requests[0] != requests[1] {
		t.Errorf("requests with 0 and 1,000 followers: %v", requests)
	}
}

var serialWrite = regexp.MustCompile(`^(INSERT INTO|UPDATE|DELETE FROM) (users|imports)\b|^INSERT INTO notification_causes `)

func TestEveryStatementIsAtQuorumAndFewAreSerial(t *testing.T) {
	running, tap := tappedSite(t)
	ada, bob := running.SignUp("ada"), running.SignUp("bob")
	bob.Subscribe("ada")
	post := ada.Publish("#hello @bob")
	bob.Like(post)
	bob.Comment(post, "hi")
	bob.SetAvatar(testenv.Picture(0))
	for _, path := range []string{
		"/feed", "/feed?before=" + post.ID, "/feed?after=" + post.ID, "/users", "/users?after=ada", "/users/ada/posts",
		"/users/ada/followers", "/users/bob/subscriptions", post.Path(), post.Images[0].ThumbnailURL, "/export", "/readyz",
		"/everyone?expand=author,reactions", "/tags/hello", "/search?q=h", "/notifications", post.Path() + "/likes", post.Path() + "/comments",
	} {
		bob.Get(path).Want(http.StatusOK)
	}
	ada.Do("PATCH", post.Path(), "caption", "edited", "alt", "noise").Want(http.StatusOK)
	ada.Do("PATCH", "/users/ada", "bio", "hi").Want(http.StatusOK)
	ada.Do("POST", "/password", "password", testenv.Password, "new_password", testenv.Password).Want(http.StatusNoContent)
	ada.Do("DELETE", post.Path()).Want(http.StatusNoContent)
	running.SignIn("bob").Do("POST", "/logout").Want(http.StatusNoContent)
	bob.Do("POST", "/unsubscribe", "username", "ada").Want(http.StatusOK)
	bob.Subscribe("ada")
	ada.Do("DELETE", "/users/ada").Want(http.StatusNoContent)

	transactions := 0
	for _, sent := range tap.Drain() {
		if sent.Consistency != gocql.Quorum {
			t.Errorf("%v is at %v", sent.Statements, sent.Consistency)
		}
		for _, statement := range sent.Statements {
			isTransaction := strings.Contains(statement, " IF ")
			if isTransaction != serialWrite.MatchString(statement) {
				t.Errorf("all writes to a table with one winner for each row, and no others, must be transactions: %s", statement)
			}
			if isTransaction {
				transactions++
			}
		}
	}
	if transactions == 0 {
		t.Error("the tap saw no transaction")
	}
}

func TestFeedReadsBytesOnlyForItsPage(t *testing.T) {
	running, tap := tappedSite(t)
	ada := running.SignUp("ada")
	ada.Subscribe("ada")
	for range 7 {
		ada.Publish("")
	}
	for path, want := range map[string]int{"/feed?limit=2&page_number=2": 2, "/feed?images=links": 0} {
		tap.Drain()
		ada.Get(path).Posts()
		reads := slices.DeleteFunc(tap.Drain(), func(s cassandra.Sent) bool { return !strings.Contains(s.Statements[0], "image_data") })
		if len(reads) != want {
			t.Errorf("%s read %d images, want %d", path, len(reads), want)
		}
	}
}

var tableName = regexp.MustCompile(`FROM (\w+)`)

func TestOnlyExpandMakesTheFeedReadReactions(t *testing.T) {
	running, tap := tappedSite(t)
	ada, bob := running.Member("ada"), running.Member("bob")
	bob.Subscribe("ada")
	for range 2 {
		post := ada.Publish("#sea @bob")
		bob.Like(post)
		bob.Comment(post, "hi")
	}
	testenv.Check(t, running.Tallies.Settle())
	for path, want := range map[string]string{
		"/feed?images=links":                         "map[images:1 subscriptions:1 ties:1 tokens:1 users:2]",
		"/feed?images=links&expand=author,reactions": "map[counts:2 images:1 reactions_by_user:1 subscriptions:1 ties:1 tokens:1 users:4]",
	} {
		tap.Drain()
		bob.Get(path).Posts()
		reads := map[string]int{}
		for _, sent := range tap.Drain() {
			if table := tableName.FindStringSubmatch(sent.Statements[0]); table != nil && table[1] != "activity" {
				reads[table[1]]++
			}
		}
		if got := fmt.Sprint(reads); got != want {
			t.Errorf("%s reads %s, want %s", path, got, want)
		}
	}
}

// The model test in internal/app kills an instance between calls of the store. This does so within one.
func TestSweepMendsALikeOrACommentThatWasCutShortAtAnyStatement(t *testing.T) {
	config, tap := testenv.Keyspace(t), new(cassandra.Tap)
	survivor := apptest.Serve(t, apptest.Alone(testenv.OpenCassandra(t, config)), app.Options{})
	tap.Attach(&config)
	doomed := apptest.Serve(t, apptest.Alone(testenv.OpenCassandra(t, config)), app.Options{})
	ada, bob := survivor.Member("ada"), survivor.Member("bob")
	var posts []testenv.Post
	for writes := range 5 {
		post := ada.Publish("")
		posts = append(posts, post)
		for method, path := range map[string]string{"PUT": "/like", "POST": "/comments?text=hi"} {
			tap.FailAfterWrites(writes)
			bob.At(doomed.URL).Do(method, post.Path()+path)
			_ = doomed.Tallies.Settle() // Its store has been made to fail.
		}
	}
	testenv.Check(t, survivor.Upkeep.Repair(t.Context()))

	notifications := string(ada.Get("/notifications").Body)
	for writes, post := range posts {
		var shown struct {
			Likes, Comments int
			Liked           bool
		}
		bob.Get(post.Path() + "?expand=reactions").Decode(&shown)
		got := fmt.Sprint(shown, len(bob.Get(post.Path()+"/likes").Posts()), len(bob.Get(post.Path()+"/comments").Posts()), strings.Count(notifications, post.ID))
		// A like stands from its first write, and a comment from its second.
		if want := []string{"{0 0 false} 0 0 0", "{1 0 true} 1 0 1", "{1 1 true} 1 1 2"}[min(writes, 2)]; got != want {
			t.Errorf("after %d writes the tally, the two lists and the notifications are %s, want %s", writes, got, want)
		}
	}
}
