package activitypub

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"

	"code.dny.dev/ssrf"
)

const (
	// timeout bounds a whole exchange, with its redirects and its body.
	timeout          = 15 * time.Second
	maxRedirects     = 3
	maxDocumentBytes = 1 << 20
	maxPictureBytes  = 24 << 20
)

// ErrRefused is the cause of a failure that no retry cures. ErrGone is one of those: the server has no such thing.
var (
	ErrRefused = errors.New("refused")
	ErrGone    = fmt.Errorf("%w: it is gone", ErrRefused)
)

// Refusef returns an ErrRefused with a reason.
func Refusef(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// Config is what a Client needs.
type Config struct {
	UserAgent string
	// Private are the networks that it may reach besides the public ones.
	Private []netip.Prefix
	// Authorities are the system's unless set.
	Authorities *x509.CertPool
	// Admit is asked about the host of each request, and of each redirect.
	Admit func(ctx context.Context, host string) error
}

// Client calls other servers, by HTTPS only.
type Client struct {
	config    Config
	transport *http.Transport
}

// NewClient returns a Client.
func NewClient(config Config) *Client {
	guard := ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(config.Private...), ssrf.WithAllowedV6Prefixes(config.Private...))
	// The guard sees the address that is dialled, whatever the name was. So there can be no proxy.
	return &Client{config: config, transport: &http.Transport{
		DialContext: (&net.Dialer{Control: guard.Safe, Timeout: timeout}).DialContext, TLSClientConfig: &tls.Config{RootCAs: config.Authorities},
		ForceAttemptHTTP2: true, TLSHandshakeTimeout: timeout, MaxIdleConns: 256, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 64 << 10,
	}}
}

// Close ends its idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// call is one request. It is the transport too, so that each redirect is checked and signed anew.
type call struct {
	*Client
	address, accept string
	// signer is zero for a request that is not signed, and body nil for a GET.
	signer    Signer
	body      []byte
	mostBytes int64
}

func (c call) RoundTrip(r *http.Request) (*http.Response, error) {
	host := HostOf(r.URL.String())
	if host == "" {
		return nil, Refusef("it is no https address")
	}
	if err := c.config.Admit(r.Context(), host); err != nil {
		return nil, err
	}
	r = r.Clone(r.Context())
	r.Header = http.Header{"User-Agent": {c.config.UserAgent}, "Accept": {c.accept}}
	if c.body != nil {
		r.Header.Set("Content-Type", ContentType)
	}
	if c.signer.Key != nil {
		if err := c.signer.Sign(r, c.body); err != nil {
			return nil, err
		}
	}
	return c.transport.RoundTrip(r)
}

func (c call) checkRedirect(_ *http.Request, via []*http.Request) error {
	if c.body != nil || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// answer is a successful one.
type answer struct {
	// address is where it came from in the end.
	address, contentType string
	body                 []byte
}

func (c call) do(ctx context.Context) (answer, error) {
	method := http.MethodGet
	if c.body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, c.address, bytes.NewReader(c.body))
	if err != nil {
		return answer{}, Refusef("it is no address")
	}
	response, err := (&http.Client{Transport: c, CheckRedirect: c.checkRedirect, Timeout: timeout}).Do(request)
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return answer{}, Refusef("the address of %s is not public", request.URL.Host)
	}
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	if err := c.checkStatus(response.StatusCode); err != nil {
		return answer{}, fmt.Errorf("%s: %w", request.URL.Host, err)
	}
	if c.body != nil {
		return answer{}, nil
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, c.mostBytes+1))
	if int64(len(body)) > c.mostBytes {
		return answer{}, Refusef("%s sent over %d bytes", request.URL.Host, c.mostBytes)
	}
	return answer{response.Request.URL.String(), response.Header.Get("Content-Type"), body}, err
}

func (c call) checkStatus(status int) error {
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return ErrGone
	// An inbox answers 401 while it cannot get the key.
	case status/100 == 5 && status != http.StatusNotImplemented, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests,
		status == http.StatusUnauthorized && c.body != nil:
		return fmt.Errorf("status %d", status)
	}
	return Refusef("status %d", status)
}

// Deliver posts an activity to an inbox.
func (c *Client) Deliver(ctx context.Context, signer Signer, inbox string, activity Object) error {
	_, err := call{Client: c, address: inbox, accept: ContentType, signer: signer, body: activity.Encode()}.do(ctx)
	return err
}

// Picture returns a file, whatever it holds.
func (c *Client) Picture(ctx context.Context, address string) ([]byte, error) {
	got, err := call{Client: c, address: address, accept: "image/*", mostBytes: maxPictureBytes}.do(ctx)
	return got.body, err
}
