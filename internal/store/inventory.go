package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// A checkpoint is the stored inventory of an author's older posts, so that a count reads only the newer ones.
// A write to an older post voids it, and every other whose count begins within VoidTime, since the write may land that late.
const (
	VoidTime = 30 * time.Second
	// checkpointAge is the least age of the posts in a checkpoint.
	checkpointAge = VoidTime + blog.SettlingTime
	// checkpointRows is how many rows a new checkpoint must spare the next count.
	checkpointRows = 50
	// checkpointLifetime bounds the harm of a write that landed later still.
	checkpointLifetime = 7 * 24 * time.Hour
)

// VoidsCheckpoint reports whether adding a post must void its author's. A new post need not.
func VoidsCheckpoint(id blog.PostID) bool { return time.Since(id.Time()) > blog.SettlingTime }

type checkpoint struct {
	Inventory blog.Inventory `json:"inventory"`
	Through   blog.PostID    `json:"through"`
	// Counted is when all the posts were last read.
	Counted time.Time `json:"counted"`
}

// beforeAllPosts is the start of the calendar of ids.
var beforeAllPosts = blog.FirstPostIDAt(time.Date(1583, 1, 1, 0, 0, 0, 0, time.UTC))

// TakeInventory implements Posts.Inventory, given the author's checkpoint, which may be empty, and when
// that was asked for. It passes a new checkpoint to keep, if one is worth storing.
func TakeInventory(ctx context.Context, posts func(context.Context, blog.Login, blog.Span) ([]blog.Post, error),
	author blog.Login, stored string, began time.Time, keep func(checkpoint string),
) (*blog.Inventory, error) {
	var sum checkpoint
	if json.Unmarshal([]byte(stored), &sum) != nil || began.Sub(sum.Counted) > checkpointLifetime {
		sum = checkpoint{Through: beforeAllPosts, Counted: began}
	}
	older := 0
	keepOlder := func() {
		if older >= checkpointRows {
			encoded, _ := json.Marshal(sum) // Numbers, ids and times of this era cannot fail.
			keep(string(encoded))
		}
		older = 0
	}
	for post, err := range blog.Walk(sum.Through, func(post blog.Post) blog.PostID { return post.ID }, func(from blog.PostID, limit int) ([]blog.Post, error) {
		return posts(ctx, author, blog.Span{From: from, Ascending: true, Limit: limit})
	}) {
		if err != nil {
			return nil, err
		}
		if began.Sub(post.ID.Time()) > checkpointAge {
			older++
		} else {
			keepOlder()
		}
		sum.Inventory.Add(&post)
		sum.Through = post.ID
	}
	keepOlder()
	return &sum.Inventory, nil
}
