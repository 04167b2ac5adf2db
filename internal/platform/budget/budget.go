// Package budget lets a service tell a request how much of people's text it is
// about to be handed, so that the request can wait its turn before it holds a lot.
package budget

import "context"

// Holder is a request.
type Holder interface {
	// Reserve adds to what the request holds. It is safe to call concurrently.
	Reserve(bytes int) error
}

type holderKey struct{}

// With makes Reserve tell holder.
func With(ctx context.Context, holder Holder) context.Context {
	return context.WithValue(ctx, holderKey{}, holder)
}

// Reserve tells ctx's Holder, if it has one. On an error, drop what was read and return the error.
func Reserve(ctx context.Context, bytes int) error {
	if holder, ok := ctx.Value(holderKey{}).(Holder); ok {
		return holder.Reserve(bytes)
	}
	return nil
}
