package backup

import (
	"context"
	"errors"

	"github.com/img2web/img2web/internal/blog"
)

var actSection = section{
	blank: func() record { return &actRecord{} },
	dump: func(ctx context.Context, d *dump) error {
		return writeAll(d, blog.WalkActs(ctx, blog.ID{}, d.Store.Acts), func(act blog.Act) record { return new(actRecord(act)) })
	},
}

type actRecord struct {
	ID      blog.ID     `json:"id"`
	By      string      `json:"by"`
	Action  blog.Action `json:"action"`
	Subject blog.Login  `json:"subject,omitzero"`
	Detail  string      `json:"detail,omitzero"`
}

func (*actRecord) kind() string { return "act" }

// users are none, since the log outlasts the accounts that it names.
func (*actRecord) users() []blog.Login { return nil }

func (r *actRecord) check() error {
	if r.ID.IsZero() {
		return errors.New("an act needs an id")
	}
	return nil
}

func (r *actRecord) restore(ctx context.Context, to *restore) (added bool, err error) {
	if to.target == otherSite {
		return false, nil
	}
	_, there, err := to.Store.Act(ctx, r.ID)
	if err != nil {
		return false, err
	}
	if there {
		return false, nil
	}
	return true, to.Store.AddAct(ctx, blog.Act(*r))
}
