package testenv

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// browserPatience ends a test whose page never gets there. It is for a loaded machine, and measures nothing.
const browserPatience = 4 * time.Minute

// Browser is a headless Chromium with one tab and a profile of its own.
type Browser struct {
	t       testing.TB
	ctx     context.Context
	baseURL string

	mu     sync.Mutex
	errors []string
}

// NewBrowser starts a browser for the site at baseURL, until the test ends.
func NewBrowser(t testing.TB, baseURL string) *Browser {
	t.Helper()
	ctx, stopWaiting := context.WithTimeout(context.WithoutCancel(t.Context()), browserPatience)
	ctx, stopAllocator := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Tool(t, "chromium")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)...)
	ctx, stopTab := chromedp.NewContext(ctx)
	b := &Browser{t: t, ctx: ctx, baseURL: baseURL}
	var listening sync.WaitGroup
	t.Cleanup(func() {
		stopTab()
		stopAllocator()
		stopWaiting()
		listening.Wait()
	})
	b.Do(chromedp.EmulateViewport(1280, 800))
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException()) {
				b.mu.Lock()
				b.errors = append(b.errors, message.Text+" at "+message.URL)
				b.mu.Unlock()
			}
		}
	})
	return b
}

// ConsoleErrors returns the errors and uncaught exceptions of all pages so far.
func (b *Browser) ConsoleErrors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.errors
}

// Do runs steps, which must succeed.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Check(b.t, chromedp.Do(b.ctx, steps...))
}

// Open loads a path of the site.
func (b *Browser) Open(path string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(b.baseURL + path))
}

// Click clicks the visible element that a CSS selector finds.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Follow is Click that waits for the page that it leads to.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(selector)))
	Check(b.t, err)
}

// Type types into a field.
func (b *Browser) Type(selector, text string) {
	b.t.Helper()
	b.Do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Eval returns what an expression, or the promise that it makes, comes to, as a string.
func (b *Browser) Eval(expression string) string {
	b.t.Helper()
	value, err := b.eval(expression)
	Check(b.t, err)
	return value
}

func (b *Browser) eval(expression string) (string, error) {
	return chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
}

// WaitFor waits until an expression comes to want, even across a navigation.
func (b *Browser) WaitFor(expression, want string) {
	b.t.Helper()
	var got string
	var err error
	defer func() {
		if got != want {
			b.t.Logf("%s is %q (error: %v), want %q; console: %q", expression, got, err, want, b.ConsoleErrors())
		}
	}()
	Eventually(b.t, "the page", func() bool {
		got, err = b.eval(expression)
		return got == want
	})
}

// DisableScripts stops pages' own scripts. Eval still works.
func (b *Browser) DisableScripts() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	Check(b.t, err)
}

// Emulate sets the window's size, and the colour scheme to light or dark.
func (b *Browser) Emulate(width, height int64, scheme string) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	Check(b.t, err)
}

// Screenshot returns what the window shows, as a PNG.
func (b *Browser) Screenshot() []byte {
	b.t.Helper()
	file, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	Check(b.t, err)
	return file
}

// AxeSource returns axe-core, the accessibility checker, as a script.
func AxeSource(t testing.TB) string {
	t.Helper()
	source, err := os.ReadFile(os.Getenv("IMG2WEB_TEST_AXE"))
	if err != nil {
		missing(t, "axe-core's axe.min.js at IMG2WEB_TEST_AXE")
	}
	return string(source)
}
