// Package webpush sends encrypted messages to push services, as RFC 8030, 8291 and 8292 say.
package webpush

import (
	"context"
	"crypto/ecdh"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	library "github.com/SherClockHolmes/webpush-go"

	"github.com/img2web/img2web/internal/blog"
)

const (
	timeout = 10 * time.Second
	// Lifetime is how long a push service keeps a message for a device that is off.
	Lifetime         = 24 * time.Hour
	maxEndpointBytes = 2048
)

// ErrDead means that a device will never take a message again, and ErrRefused that it will not take this one.
var (
	ErrDead    = errors.New("the subscription has ended")
	ErrRefused = errors.New("the push service refused the message")
)

// Sender reaches public addresses, and no others but those that it was given.
type Sender struct {
	client *http.Client
	guard  *ssrf.Guardian
}

// NewSender returns one that may also reach some private networks.
func NewSender(allowed []netip.Prefix) *Sender {
	guard := ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(allowed...), ssrf.WithAllowedV6Prefixes(allowed...))
	return &Sender{guard: guard, client: &http.Client{
		Timeout: timeout,
		// The guard sees the address that is dialled, whatever the name was. So there can be no proxy.
		Transport: &http.Transport{
			DialContext:       (&net.Dialer{Control: guard.Safe}).DialContext,
			ForceAttemptHTTP2: true, MaxIdleConns: 256, MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 64 << 10,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

var (
	errEndpoint = blog.Errorf(blog.InvalidParameter, "a push address must be a public https one")
	errKeys     = blog.Errorf(blog.InvalidParameter, "a push subscription needs the keys p256dh and auth, in base64")
)

// Check refuses a device that no message could reach. Plain http is only for the private addresses that are allowed.
func (s *Sender) Check(device blog.Device) error {
	address, err := url.Parse(device.Endpoint)
	if err != nil {
		return errEndpoint
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	isPlain := address.Scheme == "http" && (ip.IsLoopback() || ip.IsPrivate())
	if address.Scheme != "https" && !isPlain || address.Hostname() == "" || len(device.Endpoint) > maxEndpointBytes || ip.IsValid() && s.guard.SafeAddr(ip) != nil {
		return errEndpoint
	}
	if _, err := ecdh.P256().NewPublicKey(decode(device.PublicKey)); err != nil {
		return errKeys
	}
	if len(decode(device.Secret)) != 16 {
		return errKeys
	}
	return nil
}

// decode takes base64 in either alphabet, since apps send both, and returns nil for anything else.
func decode(text string) []byte {
	data, err := base64.RawURLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_", "=", "").Replace(text))
	if err != nil {
		return nil
	}
	return data
}

var encode = base64.RawURLEncoding.EncodeToString

// Key is the site's own, by which push services know it. Both halves are in base64.
type Key struct{ Public, private string }

// KeyFrom returns the key that a secret always gives.
func KeyFrom(secret string) (Key, error) {
	seed := sha256.Sum256([]byte("web push " + secret))
	seed[0] &= 0x7f // It must be below the curve's order.
	key, err := ecdh.P256().NewPrivateKey(seed[:])
	if err != nil {
		return Key{}, err
	}
	return Key{Public: encode(key.PublicKey().Bytes()), private: encode(key.Bytes())}, nil
}

// Send delivers a message. One that still waits under the same topic gives way to it.
func (s *Sender) Send(ctx context.Context, key Key, device blog.Device, topic string, message []byte) error {
	to := library.Subscription{Endpoint: device.Endpoint, Keys: library.Keys{P256dh: encode(decode(device.PublicKey)), Auth: encode(decode(device.Secret))}}
	_, host, _ := strings.Cut(device.Origin, "://")
	hidden := sha256.Sum256([]byte(key.private + device.Endpoint + topic)) // The push service can read the topic.
	response, err := library.SendNotificationWithContext(ctx, message, &to, &library.Options{
		HTTPClient: s.client, VAPIDPublicKey: key.Public, VAPIDPrivateKey: key.private, Subscriber: "https://" + host,
		Topic: encode(hidden[:24]), TTL: int(Lifetime.Seconds()), Urgency: library.UrgencyNormal,
	})
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return fmt.Errorf("%w: its address is not public", ErrRefused)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // The wrapper repeats the address, which is a secret.
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return ErrDead
	case status == http.StatusTooManyRequests, status/100 == 5:
		return fmt.Errorf("the push service answered with status %d", status)
	default:
		return fmt.Errorf("%w with status %d", ErrRefused, status)
	}
}
