// Package storetest is the one suite that every store must pass.
package storetest

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/store"
)

// Run runs each test on an empty store from open.
func Run(t *testing.T, open func(t *testing.T) store.Store) {
	for _, test := range slices.Concat(userTests, tokenTests, edgeTests, postTests, importTests, moderationTests, reactionTests, appTests, visibilityTests, workTests, derivedTests, teamTests, familyTests, federationTests) {
		t.Run(test.name, func(t *testing.T) { test.run(t, open(t)) })
	}
}

type test struct {
	name string
	run  func(t *testing.T, s store.Store)
}

// must is for a result that only a broken store fails to give.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// found returns nil for what was not found.
func found[T any](value T, found bool, err error) *T {
	if !must(found, err) {
		return nil
	}
	return &value
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateComparable(blog.PostID{}, blog.ID{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func idAt(second int) blog.PostID {
	return blog.PostIDAt(time.Date(2026, 1, 2, 3, 4, second, 0, time.UTC), [8]byte{})
}
