package testenv

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"
)

// NewPushBrowser opens a browser that allows the site's notifications, and whose subscription is a Device's, since
// Chromium's own push service is on the internet. It has the default profile, as an incognito one shows no notifications.
func NewPushBrowser(t testing.TB, baseURL string, device *Device) *Browser {
	t.Helper()
	b := openTab(joinChromium(t), t, baseURL)
	call(b, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: browser.PermissionSettingGranted, Origin: baseURL,
	})
	call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf(`{
		const subscription = {endpoint: %q, toJSON: () => ({keys: {p256dh: %q, auth: %q}}), unsubscribe: async () => localStorage.clear()};
		PushManager.prototype.subscribe = async ({applicationServerKey}) => (localStorage.key_ = applicationServerKey, subscription);
		PushManager.prototype.getSubscription = async () => localStorage.key_ ? subscription : null;
	}`, device.Endpoint, device.PublicKey, device.Secret)})
	return b
}

// DeliverPush hands a message to the site's service worker, through DevTools.
func (b *Browser) DeliverPush(message string) {
	b.t.Helper()
	updates := chromedp.Events(b.ctx, serviceworker.WorkerRegistrationUpdated)
	call(b, serviceworker.Enable, cdp.Empty{})
	for update, err := range updates {
		Check(b.t, err)
		for _, registration := range update.Registrations {
			if registration.ScopeURL == b.baseURL+"/" {
				call(b, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: b.baseURL, RegistrationID: registration.RegistrationID, Data: message})
				return
			}
		}
	}
}
