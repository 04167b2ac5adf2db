package cassandra_test

import (
	"fmt"
	"net/http"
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

func TestEveryStatementIsAtQuorumAndOnlyUsersAreSerial(t *testing.T) {
	running, tap := tappedSite(t)
	ada, bob := running.SignUp("ada"), running.SignUp("bob")
	bob.Subscribe("ada")
	post := ada.Publish("hello")
	for _, path := range []string{
		"/feed", "/feed?before=" + post.ID, "/feed?after=" + post.ID, "/users", "/users?after=ada", "/users/ada/posts",
		"/users/ada/followers", "/users/bob/subscriptions", post.Path(), post.Images[0].ThumbnailURL, "/export", "/readyz",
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
			writesUsers := strings.HasPrefix(statement, "INSERT INTO users") || strings.HasPrefix(statement, "UPDATE users")
			if isTransaction != writesUsers {
				t.Errorf("all writes to users, and no others, must be transactions: %s", statement)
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
