package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/testenv"
)

// webSite is a server that browsers reach over a line whose faults a test chooses.
type webSite struct {
	*testenv.Server
	t     *testing.T
	data  string
	line  *httptest.Server
	fault atomic.Pointer[lineFault]
}

// lineFault handles a request in place of the line, and may pass it on.
type lineFault func(w http.ResponseWriter, r *http.Request, site http.Handler)

func startWebSite(t *testing.T, flags ...string) *webSite {
	testenv.Slow(t)
	t.Parallel()
	s := &webSite{t: t, data: t.TempDir()}
	s.Server = testenv.Serve(t, append([]string{"--data", s.data, "--rate-limit", "off"}, flags...)...)
	site := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: s.Address})
	site.ErrorHandler = offlineAfter
	s.line = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := s.fault.Load(); fault != nil && *fault != nil {
			(*fault)(w, r, site)
		} else {
			site.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		s.line.CloseClientConnections()
		s.line.Close()
	})
	return s
}

// setFault mends the line if fault is nil.
func (s *webSite) setFault(fault lineFault) { s.fault.Store(&fault) }

func offlineAfter(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }

func offline(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func onForms(fault, otherwise lineFault) lineFault {
	return func(w http.ResponseWriter, r *http.Request, site http.Handler) {
		if r.Method == http.MethodPost {
			fault(w, r, site)
		} else {
			otherwise(w, r, site)
		}
	}
}

func working(w http.ResponseWriter, r *http.Request, site http.Handler) { site.ServeHTTP(w, r) }

func stalled(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func answerLost(w http.ResponseWriter, r *http.Request, site http.Handler) {
	site.ServeHTTP(httptest.NewRecorder(), r)
	offline(w, r, site)
}

// stranger is a browser that has not signed in.
func (s *webSite) stranger() *testenv.Browser { return testenv.NewBrowser(s.t, s.line.URL) }

// member makes an account, and returns a browser and an API client that share its session.
func (s *webSite) member(login string) (*testenv.Browser, *testenv.Client) {
	client := s.SignUp(login)
	return s.browserOf(client), client
}

// browserOf opens a browser that is signed in as a client is.
func (s *webSite) browserOf(client *testenv.Client) *testenv.Browser {
	browser := s.stranger()
	if token, hasToken := strings.CutPrefix(client.Header.Get("Authorization"), "Bearer "); hasToken {
		browser.SetCookie(route.SessionCookie, token)
	} else {
		browser.SetHeader(route.GatewayHeader, client.Login)
	}
	return browser
}

// admin makes an account, and makes it an admin.
func (s *webSite) admin(login string) *testenv.Client {
	client := s.SignUp(login)
	testenv.Run(s.t, "user", "admin", "--data", s.data, login)
	return client
}

func pageOf(post testenv.Post) string { return "/@" + post.Login + "/" + post.ID }

func valueOf(selector string) string {
	return fmt.Sprintf(`document.querySelector(%q)?.value`, selector)
}

func countOf(selector string) string {
	return fmt.Sprintf(`document.querySelectorAll(%q).length`, selector)
}

func sendCredentials(browser *testenv.Tab, login, password string) {
	browser.Type("[name=login]", login)
	browser.Type("[name=password]", password)
	browser.Follow(".door button")
}

func signUp(browser *testenv.Tab, login string) {
	browser.Open("/app/sign-up")
	sendCredentials(browser, login, testenv.Password)
}

func signOut(browser *testenv.Tab) {
	browser.Follow(`.tools [href="/app/settings"]`)
	browser.Follow(`[action="/app/sign-out"] button`)
}

func wantQuietConsole(t *testing.T, browsers ...*testenv.Browser) {
	t.Helper()
	for _, browser := range browsers {
		if errors := browser.ConsoleErrors(); len(errors) > 0 {
			t.Errorf("console errors:\n%s", strings.Join(errors, "\n"))
		}
	}
}
