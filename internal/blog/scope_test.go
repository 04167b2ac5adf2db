package blog_test

import (
	"testing"

	"github.com/img2web/img2web/internal/blog"
)

func TestAScopeCoversItsPartsAndNoMore(t *testing.T) {
	for _, test := range []struct {
		held   string
		needed blog.Scope
		allows bool
	}{
		{"", "read:statuses", true},
		{"", "write", false},
		{"read+write", "write:media", true},
		{"write", "read:statuses", false},
		{"read:statuses", "read", false},
		{"read:stat", "read:statuses", false},
		{"follow", "write:blocks", true},
		{"follow", "write:statuses", false},
		{"read, push", "profile", true},
		{"profile", "read:accounts", false},
		{"admin:read admin:write push", "read", false},
	} {
		if held, err := blog.ParseScopes(test.held); err != nil || held.Allow(test.needed) != test.allows {
			t.Errorf("%q allows %q: %t, %v", test.held, test.needed, !test.allows, err)
		}
	}
}
