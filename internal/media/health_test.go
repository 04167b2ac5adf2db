package media

import (
	"testing"
	"time"
)

func TestWhichStoreIsPreferred(t *testing.T) {
	now := time.Now()
	took := func(milliseconds time.Duration) health { return health{latency: milliseconds * time.Millisecond} }
	failed := health{failedAt: now}
	for _, test := range []struct {
		name              string
		primary, fallback health
		wantFallback      bool
	}{
		{"neither has been probed", health{}, health{}, false},
		{"the primary is slower within the noise", took(250), took(1), false},
		{"the primary is slower above the noise", took(251), took(1), true},
		{"the primary takes 1.5 times as long", took(600), took(400), false},
		{"the primary takes longer still", took(601), took(400), true},
		{"the primary is failing", failed, took(5000), true},
		{"the primary failed a while ago", health{failedAt: now.Add(-failureMemory)}, took(1), false},
		{"the primary is slow and the fallback failing", took(5000), failed, false},
		{"both are failing", failed, failed, false},
	} {
		if got := prefersFallback(test.primary, test.fallback, now); got != test.wantFallback {
			t.Errorf("%s: the fallback is preferred: %v, want %v", test.name, got, test.wantFallback)
		}
	}
}
