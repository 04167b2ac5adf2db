// Package audit keeps the log of what moderators, admins and service keys do with their powers.
package audit

import (
	"context"
	"iter"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// Store is the part of store.Store that the log uses.
type Store interface {
	AddAct(ctx context.Context, act blog.Act) error
	Acts(ctx context.Context, before blog.ID, limit int) ([]blog.Act, error)
}

// Log is a site's audit log.
type Log struct {
	store Store
	now   func() time.Time
	ids   blog.IDs
}

// New returns a Log.
func New(store Store, now func() time.Time) *Log { return &Log{store: store, now: now} }

// Record comes after an act is allowed and before it is done, so that nothing is done unrecorded.
// It leaves out the operator, who could change the store in any case.
func (l *Log) Record(ctx context.Context, actor blog.User, act blog.Act) error {
	if actor.IsOperator() {
		return nil
	}
	act.ID, act.By = blog.ID(l.ids.Next(l.now())), actor.Actor()
	return l.store.AddAct(ctx, act)
}

// Acts yields an admin those before an id, newest first.
func (l *Log) Acts(ctx context.Context, viewer blog.User, before blog.ID) iter.Seq2[blog.Act, error] {
	if err := viewer.CheckAdmin(); err != nil {
		return blog.Failed[blog.Act](err)
	}
	return blog.WalkActs(ctx, before, l.store.Acts)
}
