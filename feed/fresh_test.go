package feed_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
	"github.com/img2web/img2web/internal/testenv"
)

// lateStore holds back some answers after reading them, so that writes overtake cache fills.
type lateStore struct{ store.Store }

func dawdle() { time.Sleep(time.Duration(rand.IntN(4)/3*rand.IntN(30)) * time.Millisecond) }

func (l lateStore) Posts(ctx context.Context, author blog.Login, span blog.Span) ([]blog.Post, error) {
	defer dawdle()
	return l.Store.Posts(ctx, author, span)
}

func (l lateStore) Logins(ctx context.Context, list blog.List, after blog.Login, limit int) ([]blog.Login, error) {
	defer dawdle()
	return l.Store.Logins(ctx, list, after, limit)
}

// state is one user's feed in the model. They follow nobody, or themselves.
type state struct {
	subscribed bool
	captions   []string
}

// subject is a user who makes one change at a time, while others read their feed.
type subject struct {
	client *testenv.Client
	random *rand.Rand
	posts  []testenv.Post

	mu sync.Mutex
	// history has every state whose change has begun; acknowledged indexes the last that has ended.
	history      []state
	acknowledged int
}

func (s *subject) change(t *testing.T, instance string) {
	client, next := s.client.At(instance), s.history[len(s.history)-1]
	var send func() *testenv.Response
	switch action := s.random.IntN(6); {
	case action == 0 || !next.subscribed && action < 3:
		next.subscribed = !next.subscribed
		path := map[bool]string{true: "/subscribe", false: "/unsubscribe"}[next.subscribed]
		send = func() *testenv.Response { return client.Do("POST", path, "username", client.Login) }
	case len(s.posts) > s.random.IntN(6):
		oldest := s.posts[0]
		s.posts, next.captions = s.posts[1:], next.captions[1:]
		send = func() *testenv.Response { return client.Do("DELETE", oldest.Path()) }
	default:
		caption := fmt.Sprint(len(s.history))
		next.captions = slices.Concat(next.captions, []string{caption})
		send = func() *testenv.Response {
			answer := client.Upload(testenv.Picture(0), "caption", caption)
			s.posts = append(s.posts, answer.Post())
			return answer
		}
	}
	s.mu.Lock()
	s.history = append(s.history, next)
	s.mu.Unlock()
	if answer := send(); answer.Status/100 != 2 {
		t.Errorf("a change failed: %d %s", answer.Status, answer.Body)
	}
	s.mu.Lock()
	s.acknowledged++
	s.mu.Unlock()
}

// read returns what is wrong with the feed, given the states that it could rightly show.
func (s *subject) read(instance string) (faults []string) {
	s.mu.Lock()
	from := s.acknowledged
	s.mu.Unlock()
	var shown []string
	for _, post := range s.client.At(instance).Get("/feed?images=links").Posts() {
		shown = append(shown, post.Caption)
	}
	s.mu.Lock()
	possible := s.history[from:]
	s.mu.Unlock()

	ever := func(holds func(state) bool) bool { return slices.ContainsFunc(possible, holds) }
	for _, caption := range possible[0].captions {
		if !slices.Contains(shown, caption) && !ever(func(s state) bool { return !s.subscribed || !slices.Contains(s.captions, caption) }) {
			faults = append(faults, fmt.Sprintf("%s's feed lacks post %s", s.client.Login, caption))
		}
	}
	for _, caption := range shown {
		if !ever(func(s state) bool { return s.subscribed }) || !ever(func(s state) bool { return slices.Contains(s.captions, caption) }) {
			faults = append(faults, fmt.Sprintf("%s's feed still shows post %s", s.client.Login, caption))
		}
	}
	return faults
}
