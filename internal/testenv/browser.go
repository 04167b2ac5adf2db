package testenv

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/animation"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browserPatience ends a test whose page never gets there. It is for a loaded machine, and measures nothing.
const browserPatience = 10 * time.Minute

// The screen of a small phone, which every browser starts with.
const (
	PhoneWidth  = 390
	PhoneHeight = 720
)

// sharedChromium is one process for all the tests that are running at a time.
var sharedChromium struct {
	sync.Mutex
	users int
	ctx   context.Context
	stop  func()
}

func joinChromium(t testing.TB) context.Context {
	t.Helper()
	shared := &sharedChromium
	shared.Lock()
	defer shared.Unlock()
	if shared.users == 0 {
		ctx, stopAllocator := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(Tool(t, "chromium")),
			chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true),
			chromedp.Flag("disable-component-update", true),
			// Each window would otherwise start processes to draw an address bar that nobody sees.
			chromedp.Flag("disable-features", "Translate,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		)...)
		shared.ctx, _ = chromedp.NewContext(ctx)
		shared.stop = stopAllocator
		Check(t, chromedp.Do(shared.ctx))
	}
	shared.users++
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		if shared.users--; shared.users == 0 {
			shared.stop()
		}
	})
	return shared.ctx
}

// Browser is a tab of a headless Chromium.
type Browser struct {
	isLeaving atomic.Bool
	*Tab
	ctx context.Context

	mu      sync.Mutex
	errors  []string
	dialogs int
}

// NewBrowser opens a phone's browser, with cookies of its own, for the site at baseURL, until the test ends.
func NewBrowser(t testing.TB, baseURL string) *Browser {
	t.Helper()
	return openTab(joinChromium(t), t, baseURL, chromedp.WithNewBrowserContext())
}

// NewTab opens another tab with the same cookies.
func (b *Browser) NewTab() *Browser {
	b.t.Helper()
	return openTab(b.ctx, b.t, b.baseURL)
}

func openTab(ctx context.Context, t testing.TB, baseURL string, options ...chromedp.ContextOption) *Browser {
	t.Helper()
	ctx, stopWaiting := context.WithTimeout(ctx, browserPatience)
	// In a window of its own, no other tab hides it.
	ctx, stopTab := chromedp.NewContext(ctx, append(options, chromedp.WithNewWindow(true))...)
	b := &Browser{Tab: &Tab{t: t, baseURL: baseURL, driver: devTools{ctx}}, ctx: ctx}
	var listening sync.WaitGroup
	t.Cleanup(func() {
		stopTab()
		stopWaiting()
		listening.Wait()
		if t.Failed() && len(b.errors) > 0 {
			t.Logf("the console: %q", b.errors)
		}
	})
	b.Emulate(PhoneWidth, PhoneHeight, "light")
	dialogs := chromedp.Events(ctx, page.JavascriptDialogOpening)
	listening.Go(func() {
		for _, err := range dialogs {
			if err == nil {
				_, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: b.isLeaving.Load()}) // The tab may have closed.
				b.mu.Lock()
				b.dialogs++
				b.mu.Unlock()
			}
		}
	})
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

// Warnings is how often the browser has asked whether to leave a page. The answer is always to stay.
func (b *Browser) Warnings() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.dialogs
}

// Do runs steps, which must succeed.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Check(b.t, chromedp.Do(b.ctx, steps...))
}

func call[P, R any](b *Browser, command cdp.Command[P, R], params P) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	Check(b.t, err)
}

// SetHeader adds a header to every request, as a gateway would.
func (b *Browser) SetHeader(name, value string) {
	b.t.Helper()
	call(b, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: network.Headers{name: value}})
}

// SetAnimationSpeed sets how fast time passes for the page's animations. At 0 it stands still.
func (b *Browser) SetAnimationSpeed(speed float64) {
	b.t.Helper()
	call(b, animation.SetPlaybackRate, animation.SetPlaybackRateParams{PlaybackRate: speed})
}

// DownloadTo keeps the tab's downloads in a folder.
func (b *Browser) DownloadTo(folder string) {
	b.t.Helper()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	})
}

// PressEnter sends the key as one event, as a keyboard does. Sent as two, the second would reach what the first has opened.
func (b *Browser) PressEnter() {
	b.t.Helper()
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13})
}

// SetZone sets the time zone, by its IANA name.
func (b *Browser) SetZone(name string) {
	b.t.Helper()
	call(b, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: name})
}

// SetCookie gives the site a cookie.
func (b *Browser) SetCookie(name, value string) {
	b.t.Helper()
	call(b, network.SetCookie, network.SetCookieParams{Name: name, Value: value, URL: b.baseURL})
}

// DisableScripts stops pages' own scripts. Eval still works.
func (b *Browser) DisableScripts() {
	b.t.Helper()
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// Emulate sets the window's size, and the colour scheme to light or dark.
func (b *Browser) Emulate(width, height int64, scheme string) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height, chromedp.EmulateTouch))
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

// EmulatePhone sets the window's size, and how many device pixels stand for one of its own.
func (b *Browser) EmulatePhone(width, height int64, density float64) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height, chromedp.EmulateTouch, chromedp.EmulateScale(density)))
}

// IgnoreWarnings makes the browser leave a page that warns against it.
func (b *Browser) IgnoreWarnings() { b.isLeaving.Store(true) }

// Screenshot returns what the window shows, as a PNG.
func (b *Browser) Screenshot() []byte {
	b.t.Helper()
	file, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	Check(b.t, err)
	return file
}

// InstallObstacles lists why Chromium would not install the site as an app.
func (b *Browser) InstallObstacles() (obstacles []string) {
	b.t.Helper()
	found, err := chromedp.Call(b.ctx, page.GetInstallabilityErrors, cdp.Empty{})
	Check(b.t, err)
	for _, obstacle := range found.InstallabilityErrors {
		// That one is about the test's own browser.
		if obstacle.ErrorID != "in-incognito" {
			obstacles = append(obstacles, obstacle.ErrorID)
		}
	}
	return obstacles
}

// devTools drives Chromium.
type devTools struct{ ctx context.Context }

func (d devTools) navigate(url string) error { return chromedp.Do(d.ctx, chromedp.Navigate(url)) }

func (d devTools) eval(promise string) (string, error) {
	return chromedp.Run(d.ctx, chromedp.Evaluate[string](promise, chromedp.EvalAwaitPromise))
}

func (d devTools) press(x, y float64) error { return chromedp.Do(d.ctx, chromedp.TapXY(x, y)) }

func (d devTools) typeKeys(text string) error {
	_, err := chromedp.Call(d.ctx, input.InsertText, input.InsertTextParams{Text: text})
	return err
}

func (d devTools) setFiles(selector string, paths []string) error {
	return chromedp.Do(d.ctx, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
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
