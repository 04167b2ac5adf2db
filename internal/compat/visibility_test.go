package compat

import (
	"testing"
	"time"

	"github.com/img2web/img2web/internal/app"
	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/testenv"
)

var (
	held = blog.Post{
		Author: "мария", ID: id("9d4e8000-a8a0-11ee-8000-010203040506"), Images: tie.Images,
		Visibility: blog.OnlyMe, Cover: blog.Cover{Sensitive: true, Warning: "Пауки"}, EditedAt: time.Date(2024, 5, 6, 7, 8, 9, 123e6, time.UTC),
		Origin: blog.Origin{Import: blog.ID(id("ae5f8000-a8a0-11ee-8000-010203040506")), Widest: blog.FollowersOnly, InDoubt: true},
	}
	whisper = blog.Comment{Post: held.Ref(), ID: blog.ID(id("bf608000-a8a0-11ee-8000-010203040506")), Login: "мария", Text: "Тихо", FollowersOnly: true}
)

func fillVisibility(t *testing.T, s *app.Site) {
	testenv.Check(t, s.Posts.Insert(t.Context(), new(held), filesOf(held)))
	testenv.Check(t, s.Store.AddComment(t.Context(), whisper))
}

func wantVisibility(t *testing.T, s *app.Site) {
	post, _, err := s.Store.Post(t.Context(), held.Author, held.ID)
	testenv.Check(t, err)
	wantEqual(t, "the held post", post, held)
	comment, _, err := s.Store.Comment(t.Context(), held.Ref(), whisper.ID)
	testenv.Check(t, err)
	wantEqual(t, "the comment for followers", comment, whisper)
}
