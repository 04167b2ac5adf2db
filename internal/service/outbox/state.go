package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

// State is how deliveries to an endpoint have lately gone, from any instance. Its JSON is part of the stored formats.
type State struct {
	Endpoint    string    `json:"-"`
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
	// FailingSince is zero, and Failure empty, unless the last try failed.
	FailingSince time.Time `json:"failing_since,omitzero"`
	Failure      string    `json:"failure,omitzero"`
}

// noteInterval bounds the writes of a State while deliveries go on as they did.
const noteInterval = 30 * time.Second

func (o *Outbox) note(ctx context.Context, lane *lane, failure error) {
	lane.noting.Lock()
	defer lane.noting.Unlock()
	now, isFailing := o.config.Now(), failure != nil
	if lane.isFailing.Swap(isFailing) == isFailing && now.Sub(lane.notedAt) < noteInterval {
		return
	}
	lane.notedAt = now
	if err := o.storeState(ctx, lane, now, failure); err != nil {
		o.config.Log.WarnContext(ctx, "could not store how a webhook stands", "error", err)
	}
}

func (o *Outbox) storeState(ctx context.Context, lane *lane, now time.Time, failure error) error {
	state, err := o.stateOf(ctx, lane)
	if err != nil {
		return err
	}
	if failure == nil {
		state = State{DeliveredAt: now}
	} else {
		state.FailingSince, state.Failure = cmp.Or(state.FailingSince, now), fmt.Sprintf("%.200s", failure)
	}
	text, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return o.config.Store.PutDocument(ctx, lane.document(), string(text))
}

func (l *lane) document() string { return "webhook " + l.ID() }

func (o *Outbox) stateOf(ctx context.Context, lane *lane) (State, error) {
	state := State{Endpoint: lane.String()}
	text, err := o.config.Store.Document(ctx, lane.document())
	if err != nil {
		return state, err
	}
	err = json.Unmarshal([]byte(cmp.Or(text, "{}")), &state)
	return state, err
}

// States shows an admin that of each endpoint.
func (o *Outbox) States(ctx context.Context, viewer blog.User) (states []State, _ error) {
	if err := viewer.CheckAdmin(); err != nil {
		return nil, err
	}
	for _, lane := range o.lanes {
		state, err := o.stateOf(ctx, lane)
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return states, nil
}
