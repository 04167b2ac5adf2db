package apptest

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/service/federation"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// Node is a site that federates, by HTTPS on loopback, and does its background work.
type Node struct {
	*Site
	Host    string
	handler atomic.Pointer[http.Handler]
}

// Federated serves an empty site on the embedded store.
func Federated(t testing.TB, options app.Options) *Node {
	t.Helper()
	return FederatedOn(t, testenv.OpenSQLite(t, t.TempDir()), options)
}

// FederatedOn lets the site reach loopback, unless the options say what it may.
func FederatedOn(t testing.TB, database store.Store, options app.Options) *Node {
	t.Helper()
	n := &Node{}
	server := testenv.ServeTLS(t, "127.0.0.1:0", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*n.handler.Load()).ServeHTTP(w, r) }))
	n.Host = server.Listener.Addr().String()
	options.PublicURL, options.Authorities = &url.URL{Scheme: "https", Host: n.Host}, testenv.TestAuthority().Pool
	options.Federation, options.CacheBytes = cmp.Or(options.Federation, federation.On), CacheBytes
	if options.AllowedOutgoing == nil {
		options.AllowedOutgoing = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	}
	n.Site = &Site{Client: testenv.NewClient(t, server.URL).Through(testenv.TestAuthority().Transport(t)), t: t}
	n.Start(database, options)
	return n
}

// Start puts a new instance at the node's address.
func (n *Node) Start(database store.Store, options app.Options) {
	instance := app.New(Alone(database), options)
	n.Site.Site = instance
	n.t.Cleanup(instance.Close)
	handler, err := n.Fronts(n.t.Context().Done()).Handler()
	testenv.Check(n.t, err)
	n.handler.Store(&handler)
	testenv.Check(n.t, n.Upkeep.Serve(n.t.Context()))
}

// ActorID returns that of one of its people, as WebFinger would.
func (n *Node) ActorID(login blog.Login) string {
	testenv.Check(n.t, n.Numbering.Publish(n.t.Context(), []blog.Login{login}))
	return fmt.Sprintf("%s/ap/users/%d", n.URL, login.Number())
}

// NoteID returns that of the first edition of one of its posts.
func (n *Node) NoteID(post testenv.Post) string {
	n.ActorID(blog.Login(post.Login))
	return fmt.Sprintf("%s/ap/posts/%d/%s", n.URL, blog.Login(post.Login).Number(), post.ID)
}

// Fetch is an unsigned request for an address of the node's.
func (n *Node) Fetch(address string) *testenv.Response {
	n.t.Helper()
	return n.At("").With("Accept", activitypub.ContentType).Get(address)
}

// IsSettled reports whether the node has no task of federation left.
func (n *Node) IsSettled() bool {
	tasks, err := n.Store.DueTasks(n.t.Context(), time.Now().Add(time.Minute), blog.PageSize)
	testenv.Check(n.t, err)
	return !slices.ContainsFunc(tasks, func(task blog.Task) bool { return task.Event.Kind.IsFederation() })
}

// Settle waits until none of some nodes has anything left to send or to apply.
func Settle(nodes ...*Node) {
	nodes[0].t.Helper()
	// Work passes from one to another, and may be missed on its way by one look at each.
	quiet := 0
	testenv.Eventually(nodes[0].t, "federation to settle", func() bool {
		if quiet++; slices.ContainsFunc(nodes, func(n *Node) bool { return !n.IsSettled() }) {
			quiet = 0
		}
		return quiet > len(nodes)
	})
}

// Take has someone send the node an activity, and waits for all that follows.
func (n *Node) Take(from *testenv.Person, activity testenv.Object) {
	n.t.Helper()
	from.Send(n.URL, activity).Want(http.StatusAccepted)
	Settle(n)
}

// Follow has a member subscribe to someone on a peer, who accepts.
func (n *Node) Follow(member *testenv.Client, author *testenv.Person) {
	n.t.Helper()
	member.Do(http.MethodPost, "/subscribe", "username", author.Login).Want(http.StatusAccepted)
	Settle(n)
	follows := author.Taken("Follow")
	n.Take(author, author.Activity("Accept", follows[len(follows)-1]))
}

// FollowedBy has someone on a peer ask to follow a member.
func (n *Node) FollowedBy(follower *testenv.Person, login blog.Login) (follow testenv.Object) {
	n.t.Helper()
	follow = follower.Activity("Follow", n.ActorID(login))
	n.Take(follower, follow)
	return follow
}
