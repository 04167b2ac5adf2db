package testenv

import (
	"time"

	"github.com/chromedp/cdproto/input"
)

// TapAt taps a point, and tells the page that it happened at a time. So a page sees
// the same gap between two taps, however long a loaded machine takes over them.
func (b *Browser) TapAt(x, y float64, at time.Time) {
	b.t.Helper()
	b.touch(input.DispatchTouchEventTypeTouchStart, at, &input.TouchPoint{X: x, Y: y})
	b.touch(input.DispatchTouchEventTypeTouchEnd, at)
}

func (b *Browser) touch(kind input.DispatchTouchEventType, at time.Time, fingers ...*input.TouchPoint) {
	b.t.Helper()
	call(b, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: kind, TouchPoints: append([]*input.TouchPoint{}, fingers...), Timestamp: input.TimeSinceEpoch(float64(at.UnixMicro()) / 1e6),
	})
}

// SwipeLeft drags a finger across most of the screen, level with an element.
func (b *Browser) SwipeLeft(selector string) {
	b.t.Helper()
	_, y := b.Point(selector)
	var path [][]*input.TouchPoint
	for x := PhoneWidth - 60.0; x > 20; x -= 30 {
		path = append(path, []*input.TouchPoint{{X: x, Y: y}})
	}
	b.stroke(path)
}

// Pinch puts two fingers on an element's middle, and moves them from one distance apart to another.
func (b *Browser) Pinch(selector string, from, to float64) {
	b.t.Helper()
	x, y := b.Point(selector)
	const steps = 4
	var path [][]*input.TouchPoint
	for step := range steps + 1 {
		reach := (from + (to-from)*float64(step)/steps) / 2
		path = append(path, []*input.TouchPoint{{X: x - reach, Y: y, ID: new(0.0)}, {X: x + reach, Y: y, ID: new(1.0)}})
	}
	b.stroke(path)
}

// stroke puts fingers down, moves them along a path, and lifts them. They rest
// before that, since how far a page is flung would depend on the machine's load.
func (b *Browser) stroke(path [][]*input.TouchPoint) {
	b.t.Helper()
	const rest = 200 * time.Millisecond
	kind := input.DispatchTouchEventTypeTouchStart
	for _, fingers := range path {
		b.touch(kind, time.Now(), fingers...)
		kind = input.DispatchTouchEventTypeTouchMove
	}
	time.Sleep(rest)
	b.touch(input.DispatchTouchEventTypeTouchEnd, time.Now())
}
