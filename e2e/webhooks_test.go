package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

// acknowledged has the webhooks that callers were promised, by their text.
type acknowledged struct {
	mu   sync.Mutex
	owed map[string]bool
}

func (a *acknowledged) note(answer *testenv.Response, webhook string) {
	if answer.Status == http.StatusOK || answer.Status == http.StatusNoContent {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.owed[webhook] = true
	}
}

// change makes changes that the next ones hide, until ctx ends. Each is of a new post, so that none is a repeat.
func (a *acknowledged) change(ctx context.Context, author *testenv.Client) {
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		answer := author.Upload(testenv.Picture(0))
		if answer.Status != http.StatusOK {
			continue
		}
		post := answer.Post()
		its := fmt.Sprint(" ", author.Login, " ", post.ID)
		a.note(answer, "post.created"+its)
		a.note(author.Do("PUT", post.Path()+"/like"), "like.created "+author.Login+its)
		a.note(author.Do("PATCH", post.Path(), "caption", "edited"), "post.edited"+its)
		a.note(author.Do("DELETE", post.Path(), "forever", "true"), "post.deleted"+its)
	}
}

func TestWebhooksOutlastKillsAndAReceiverThatFailsAndHangs(t *testing.T) {
	if !*long {
		t.Skip("make test-long runs it")
	}
	t.Parallel()
	receiver, dead, keyspace := testenv.StartReceiver(t), testenv.StartReceiver(t), testenv.Keyspace(t)
	dead.Status.Store(testenv.Hang)
	flags := append(testenv.CassandraFlags(keyspace), "--redis", testenv.StartRedis(t).URL, "--rate-limit", "off", "--log-level", "error",
		"--webhook", receiver.URL, "--webhook", dead.URL, "--webhook-secret", testenv.WebhookSecret)
	servers := []*testenv.Server{testenv.Serve(t, flags...), testenv.Serve(t, flags...)}
	promised := &acknowledged{owed: map[string]bool{}}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var writers sync.WaitGroup
	for i := range 4 {
		author := servers[i%2].SignUp(fmt.Sprint("author", i))
		writers.Go(func() { promised.change(ctx, author) })
	}
	for round, status := range []int64{204, 500, 500, testenv.Hang, testenv.Hang, 204} {
		receiver.Status.Store(status)
		time.Sleep(1500 * time.Millisecond)
		servers[round%2].Kill()
		servers[round%2].Start()
	}
	stop()
	writers.Wait()

	// A killed instance's tasks wait 30 s, and then their back-off, so this takes more patience than Eventually has.
	missing := func() (count int) {
		arrived := receiver.Accepted()
		for webhook := range promised.owed {
			if !slices.Contains(arrived, webhook) {
				count++
			}
		}
		return count
	}
	for deadline := time.Now().Add(5 * time.Minute); missing() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Second)
	}
	t.Logf("%d changes were acknowledged, and %d webhooks arrived in %d tries", len(promised.owed), len(receiver.Accepted()), receiver.Tries.Load())
	if missing() > 0 || len(promised.owed) < 20 {
		t.Errorf("%d of %d are missing", missing(), len(promised.owed))
	}
	database := testenv.OpenCassandra(t, keyspace)
	for _, webhook := range receiver.Accepted() {
		if fields := strings.Fields(webhook); strings.HasPrefix(webhook, "post.") {
			id, err := blog.ParsePostID(fields[2])
			testenv.Check(t, err)
			_, found, err := database.Post(t.Context(), blog.Login(fields[1]), id)
			if testenv.Check(t, err); !found {
				t.Errorf("%s is of a post that was never stored", webhook)
			}
		}
	}
}
