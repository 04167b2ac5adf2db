//go:build bench

package bench

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store/cassandra"
	"github.com/img2web/img2web/internal/testenv"
)

// population is a site that can grow. Each account has a post with a tag, and half of them follow
// the star, who has a post for every 50 accounts. So 20,000 posts and 500,000 followers at a million.
type population struct {
	t        testing.TB
	store    *cassandra.Store
	accounts int
	// newest is when the first account posted. Each later one did so half a minute earlier.
	newest time.Time
}

const star = "star"

func newPopulation(t testing.TB, config cassandra.Config) *population {
	p := &population{t: t, store: testenv.OpenCassandra(t, config), newest: time.Now().Add(-time.Hour)}
	testenv.Check(t, p.store.LoadUsers(t.Context(), []blog.User{testenv.StoredUser(star)}))
	return p
}

func (p *population) growTo(accounts int) {
	const atOnce = 1000
	var loads errgroup.Group
	loads.SetLimit(3)
	for ; p.accounts < accounts; p.accounts += atOnce {
		first := p.accounts
		loads.Go(func() error { return p.load(first, first+atOnce) })
	}
	testenv.Check(p.t, loads.Wait())
	testenv.Check(p.t, p.store.PutCount(p.t.Context(), blog.FollowersOf(star), accounts/2, time.Now()))
}

func (p *population) load(from, to int) error {
	var users []blog.User
	var posts []*blog.Post
	var fans []blog.Login
	for i := from; i < to; i++ {
		add := func(author blog.Login, caption string) {
			post, _ := testenv.StoredPost(author, blog.NewPostID(p.newest.Add(-time.Duration(i)*30*time.Second)), caption, make([]byte, 100))
			posts = append(posts, post)
		}
		users = append(users, testenv.StoredUser(login(i)))
		// One tag is popular, and there are ever more of the others.
		if add(login(i), "a caption #"+[]string{"sea", fmt.Sprint("tag", i)}[i%2]); i%50 == 0 {
			add(star, "a caption")
		}
		if i%2 == 0 {
			fans = append(fans, login(i))
		}
	}
	ctx := p.t.Context()
	return errors.Join(p.store.LoadUsers(ctx, users), p.store.LoadPosts(ctx, posts), p.store.LoadPointers(ctx, posts), p.store.LoadList(ctx, blog.Subscription.To(star), fans))
}
