package testenv

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// marionette drives Firefox by its own protocol: WebDriver's commands, as JSON with a length in front.
type marionette struct {
	conn    net.Conn
	replies *bufio.Reader
}

type object = map[string]any

// NewFirefox starts a headless Firefox with a narrow window, until the test ends.
func NewFirefox(t testing.TB, baseURL string) *Tab {
	t.Helper()
	address, profile := FreeAddress(t), t.TempDir()
	_, port, _ := net.SplitHostPort(address)
	// With no names to look up, it can call nothing but the site.
	preferences := `user_pref("marionette.port", ` + port + `); user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);`
	Check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))
	firefox := NewProcess(t, address, Tool(t, "firefox-esr"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	firefox.Env = []string{"HOME=" + profile}
	firefox.Start()

	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	Check(t, err)
	t.Cleanup(func() { conn.Close() })
	Check(t, conn.SetDeadline(time.Now().Add(browserPatience)))
	m := marionette{conn, bufio.NewReader(conn)}
	Check(t, m.read(new(any))) // It speaks first.
	Check(t, m.call("NewSession", object{}, nil))
	Check(t, m.call("SetWindowRect", object{"width": PhoneWidth, "height": PhoneHeight}, nil))
	return &Tab{t: t, baseURL: baseURL, driver: m}
}

func (m marionette) read(into any) error {
	var length int64
	if _, err := fmt.Fscanf(m.replies, "%d:", &length); err != nil {
		return err
	}
	message, err := io.ReadAll(io.LimitReader(m.replies, length))
	if err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

func (m marionette) call(command string, parameters object, value any) error {
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(m.conn, "%d:%s", len(message), message); err != nil {
		return err
	}
	var failure struct{ Message string }
	if err := m.read(&[]any{nil, nil, &failure, &struct{ Value any }{value}}); err != nil || failure.Message == "" {
		return err
	}
	return fmt.Errorf("%s: %s", command, failure.Message)
}

func (m marionette) navigate(url string) error { return m.call("Navigate", object{"url": url}, nil) }

func (m marionette) eval(promise string) (value string, err error) {
	err = m.call("ExecuteScript", object{"script": "return " + promise, "args": []any{}}, &value)
	return value, err
}

func (m marionette) perform(device string, actions ...object) error {
	return m.call("PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (m marionette) press(x, y float64) error {
	return m.perform("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (m marionette) typeKeys(text string) error {
	var actions []object
	for _, key := range text {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return m.perform("key", actions...)
}

func (m marionette) setFiles(selector string, paths []string) error {
	var element map[string]string
	if err := m.call("FindElement", object{"using": "css selector", "value": selector}, &element); err != nil {
		return err
	}
	const idKey = "element-6066-11e4-a52e-4f735466cecf" // WebDriver fixes it.
	return m.call("ElementSendKeys", object{"id": element[idKey], "text": strings.Join(paths, "\n")}, nil)
}
