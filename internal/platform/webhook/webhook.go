// Package webhook posts messages that are signed as the Standard Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	timeout = 15 * time.Second
	// AtOnce is how many messages an endpoint should be sent at a time.
	AtOnce = 16
	// leastSecret is the length of 16 bytes in base64, after the prefix.
	leastSecret = len("whsec_") + 22
)

// Endpoint is where messages go.
type Endpoint struct {
	address *url.URL
	signer  *standardwebhooks.Webhook
	client  *http.Client
}

// New fails unless the address is an HTTP one, and the secret has the specification's form.
func New(address, secret string) (*Endpoint, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return nil, errAddress
	}
	if parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errAddress
	}
	if secret = strings.TrimSpace(secret); !strings.HasPrefix(secret, "whsec_") || len(secret) < leastSecret {
		return nil, errSecret
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, errSecret
	}
	return &Endpoint{address: parsed, signer: signer, client: &http.Client{
		Timeout:   timeout,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: AtOnce, IdleConnTimeout: time.Minute},
		// A redirect would turn the POST into a GET, whose 200 would pass for a delivery.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Neither repeats what was given, which may be secret.
var (
	errAddress = errors.New("a webhook's address must be like https://app.example.com/hooks")
	errSecret  = errors.New(`a webhook's secret must be whsec_ and at least 16 bytes in base64; make one with: echo "whsec_$(openssl rand -base64 32)"`)
)

// ID stands for the whole address in stored tasks.
func (e *Endpoint) ID() string {
	sum := sha256.Sum256([]byte(e.address.String()))
	return hex.EncodeToString(sum[:8])
}

// String is the address without its password and query.
func (e *Endpoint) String() string {
	return (&url.URL{Scheme: e.address.Scheme, Host: e.address.Host, Path: e.address.Path}).String()
}

// Send fails unless the endpoint answers with a status of 2xx.
func (e *Endpoint) Send(ctx context.Context, id string, body []byte) error {
	now := time.Now()
	signature, err := e.signer.Sign(id, now, body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "img2web")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	response, err := e.client.Do(request)
	if err != nil {
		return errors.Unwrap(err) // The wrapper repeats the address, with its query.
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // This only lets the connection be used again.
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	return nil
}
