package testenv

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

// Device is one subscription at a push service on loopback. It decrypts what it is sent, as RFC 8291 says.
type Device struct {
	Endpoint, PublicKey, Secret string
	// Status is what the push service answers, and 201 unless set.
	Status atomic.Int32

	t      testing.TB
	key    *ecdh.PrivateKey
	secret []byte

	mu     sync.Mutex
	pushes []Push
}

// Push is a message that a Device has been sent, with the key of the site that signed it.
type Push struct {
	JSON, SiteKey string
	Fields        map[string]string
}

var base64URL = base64.RawURLEncoding

// NewDevice serves one until the test ends.
func NewDevice(t testing.TB) *Device {
	key, err := ecdh.P256().GenerateKey(rand.Reader)
	Check(t, err)
	d := &Device{t: t, key: key, secret: []byte(rand.Text()[:16])}
	service := httptest.NewServer(http.HandlerFunc(d.receive))
	t.Cleanup(service.Close)
	d.Endpoint, d.PublicKey, d.Secret = service.URL+"/push", base64URL.EncodeToString(key.PublicKey().Bytes()), base64URL.EncodeToString(d.secret)
	return d
}

func (d *Device) receive(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A short one cannot be decrypted.
	siteKey, keyErr := signerOf(r)
	text, textErr := d.decrypt(body)
	push := Push{JSON: string(text), SiteKey: siteKey}
	if err := errors.Join(keyErr, textErr, json.Unmarshal(text, &push.Fields)); err != nil || r.Header.Get("TTL") == "" || len(body) > 4096 {
		d.t.Errorf("a push of %d bytes is not valid: %v", len(body), err)
	}
	status := cmp.Or(int(d.Status.Load()), http.StatusCreated)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pushes = append(d.pushes, push)
	w.WriteHeader(status)
}

// signerOf checks the header of RFC 8292.
func signerOf(r *http.Request) (string, error) {
	token, key, _ := strings.Cut(strings.TrimPrefix(r.Header.Get("Authorization"), "vapid t="), ", k=")
	_, err := jwt.Parse(token, func(*jwt.Token) (any, error) {
		point, _ := base64URL.DecodeString(key) // What is not base64 is no point either.
		return ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	}, jwt.WithAudience("http://"+r.Host), jwt.WithExpirationRequired())
	return key, err
}

func (d *Device) decrypt(body []byte) ([]byte, error) {
	const saltEnd, keyStart, keyEnd = 16, 21, 86
	if len(body) < keyEnd {
		return nil, io.ErrUnexpectedEOF
	}
	sender, err := ecdh.P256().NewPublicKey(body[keyStart:keyEnd])
	if err != nil {
		return nil, err
	}
	shared, err := d.key.ECDH(sender)
	if err != nil {
		return nil, err
	}
	// None of these can fail with such lengths.
	material, _ := hkdf.Key(sha256.New, shared, d.secret, "WebPush: info\x00"+string(d.key.PublicKey().Bytes())+string(sender.Bytes()), 32)
	key, _ := hkdf.Key(sha256.New, material, body[:saltEnd], "Content-Encoding: aes128gcm\x00", 16)
	nonce, _ := hkdf.Key(sha256.New, material, body[:saltEnd], "Content-Encoding: nonce\x00", 12)
	block, _ := aes.NewCipher(key)
	sealer, _ := cipher.NewGCM(block)
	padded, err := sealer.Open(nil, nonce, body[keyEnd:], nil)
	return bytes.TrimSuffix(bytes.TrimRight(padded, "\x00"), []byte{2}), err
}

// Pushes returns all that have come.
func (d *Device) Pushes() []Push {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.pushes)
}

// Await waits until so many have come, and returns the last of those.
func (d *Device) Await(count int) Push {
	d.t.Helper()
	Eventually(d.t, fmt.Sprint("push ", count), func() bool { return len(d.Pushes()) >= count })
	return d.Pushes()[count-1]
}

// TurnOnPush subscribes a new device as the settings page does.
func (c *Client) TurnOnPush() *Device {
	c.t.Helper()
	d := NewDevice(c.t)
	c.Do(http.MethodPost, "/app/settings/push", "endpoint", d.Endpoint, "p256dh", d.PublicKey, "auth", d.Secret).Want(http.StatusSeeOther)
	return d
}
