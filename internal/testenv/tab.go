package testenv

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// driver is what differs between browsers.
type driver interface {
	navigate(url string) error
	// eval returns what a promise of a string comes to.
	eval(promise string) (string, error)
	press(x, y float64) error
	typeKeys(text string) error
	setFiles(selector string, paths []string) error
}

// Tab is a browser's tab on a site, used as a person would use it.
type Tab struct {
	t       testing.TB
	baseURL string
	driver  driver
	lastTap tap
}

type tap struct{ x, y float64 }

// Open loads a path of the site.
func (b *Tab) Open(path string) {
	b.t.Helper()
	Check(b.t, b.driver.navigate(b.baseURL+path))
}

// pointOf is the middle of an element, or of its first line, scrolled to if need be, or else why a finger could not reach it.
const pointOf = `(element => {
	if (!element?.checkVisibility() || element.disabled) return "it is missing, hidden or disabled";
	const reach = () => {
		const box = element.getClientRects()[0] ?? element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
		const top = document.elementFromPoint(x, y);
		return element.contains(top) ? x + " " + y : "it is under " + top?.outerHTML.slice(0, 80);
	};
	if (reach().startsWith("it")) element.scrollIntoView({block: "center", behavior: "instant"});
	return reach();
})(document.querySelector(%q))`

// Point waits until an element is uncovered and still, and returns its middle.
func (b *Tab) Point(selector string) (x, y float64) {
	b.t.Helper()
	point, reached := "", false
	defer func() {
		if !reached {
			b.t.Logf("%s: %s", selector, point)
		}
	}()
	Eventually(b.t, selector, func() bool {
		last := point
		point, _ = b.try(fmt.Sprintf(pointOf, selector))
		_, err := fmt.Sscan(point, &x, &y)
		reached = err == nil && point == last
		return reached
	})
	return x, y
}

// Tap presses the screen where an element is, so it fails for one that is covered.
func (b *Tab) Tap(selector string) {
	b.t.Helper()
	Check(b.t, b.driver.press(b.Aim(selector)))
}

// Aim is Point for a tap that is about to be made, and must not be taken for the second of a double tap.
func (b *Tab) Aim(selector string) (x, y float64) {
	b.t.Helper()
	x, y = b.Point(selector)
	// A page ignores a tap where the last one was, until it has stood still for a moment.
	const doubleTapTime, doubleTapReach = 500 * time.Millisecond, 50
	if math.Hypot(x-b.lastTap.x, y-b.lastTap.y) < doubleTapReach {
		b.WaitFor(`document.readyState`, "complete")
		time.Sleep(doubleTapTime)
	}
	b.lastTap = tap{x, y}
	return x, y
}

// Follow is Tap that waits for the page that it leads to.
func (b *Tab) Follow(selector string) {
	b.t.Helper()
	b.leave(func() { b.Tap(selector) })
}

// Back presses the browser's Back button.
func (b *Tab) Back() {
	b.t.Helper()
	b.leave(func() { b.Eval(`setTimeout(() => history.back())`) })
}

// Reload presses the browser's Reload button.
func (b *Tab) Reload() {
	b.t.Helper()
	b.leave(func() { b.Eval(`setTimeout(() => location.reload())`) })
}

func (b *Tab) leave(step func()) {
	b.t.Helper()
	b.Eval(`window.isLeft = true`)
	step()
	b.WaitFor(`!window.isLeft && document.readyState`, "complete")
}

// Type taps a field, and types after what it holds.
func (b *Tab) Type(selector, text string) {
	b.t.Helper()
	b.Tap(selector)
	b.WaitFor(fmt.Sprintf(`document.activeElement.matches(%q)`, selector), "true")
	b.Eval(`(field => field.setSelectionRange(field.value.length, field.value.length))(document.activeElement)`)
	Check(b.t, b.driver.typeKeys(text))
}

// Choose picks files with these contents in a file field. They are named IMG_1.jpg and so on.
func (b *Tab) Choose(selector string, contents ...[]byte) {
	b.t.Helper()
	folder, paths := b.t.TempDir(), []string{}
	for i, content := range contents {
		paths = append(paths, filepath.Join(folder, fmt.Sprintf("IMG_%d.jpg", i+1)))
		Check(b.t, os.WriteFile(paths[i], content, 0o600))
	}
	b.ChooseFiles(selector, paths...)
}

// ChooseFiles picks files in a file field.
func (b *Tab) ChooseFiles(selector string, paths ...string) {
	b.t.Helper()
	Check(b.t, b.driver.setFiles(selector, paths))
}

// Eval returns what an expression, or the promise that it makes, comes to, as a string.
func (b *Tab) Eval(expression string) string {
	b.t.Helper()
	value, err := b.try(expression)
	Check(b.t, err)
	return value
}

func (b *Tab) try(expression string) (string, error) {
	return b.driver.eval("(async () => String(await (" + expression + ")))()")
}

// WaitFor waits until an expression comes to want, even across a navigation.
func (b *Tab) WaitFor(expression, want string) {
	b.t.Helper()
	var got string
	var err error
	defer func() {
		if got != want {
			b.t.Logf("%s is %q (error: %v), want %q", expression, got, err, want)
		}
	}()
	Eventually(b.t, "the page", func() bool {
		got, err = b.try(expression)
		return got == want
	})
}

// WaitForText waits until the first element that a selector finds shows that text.
func (b *Tab) WaitForText(selector, want string) {
	b.t.Helper()
	b.WaitFor(fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").trim()`, selector), want)
}
