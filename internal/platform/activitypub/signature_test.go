package activitypub_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/img2web/img2web/internal/platform/activitypub"
	"github.com/img2web/img2web/internal/testenv"
)

const host = "here.example"

var body = []byte(`{"type":"Follow"}`)

// signed signs as the draft says, without the library.
func signed(t testing.TB, target, signedTarget, format string, date time.Time) *http.Request {
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, target, nil)
	sum := sha256.Sum256(body)
	r.Header.Set("Digest", "sha-256="+base64.StdEncoding.EncodeToString(sum[:]))
	r.Header.Set("Date", date.UTC().Format(http.TimeFormat))
	sum = sha256.Sum256(fmt.Appendf(nil, "(request-target): post %s\nhost: %s\ndate: %s\ndigest: %s", signedTarget, host, r.Header.Get("Date"), r.Header.Get("Digest")))
	signature, err := rsa.SignPKCS1v15(rand.Reader, testenv.Keys()[0], crypto.SHA256, sum[:])
	testenv.Check(t, err)
	r.Header.Set("Signature", fmt.Sprintf(format, base64.StdEncoding.EncodeToString(signature)))
	return r
}

const usual = `keyId="https://there.example/bob#main-key",algorithm="rsa-sha256",headers="(request-target) host date digest",signature="%s"`

func isGood(r *http.Request) bool {
	signature, _ := activitypub.ReadSignature(r, host, body)
	return signature.IsBy(activitypub.PublicPEM(testenv.Keys()[0]))
}

func TestSignaturesAsServersWriteThem(t *testing.T) {
	now := time.Now()
	for name, test := range map[string]struct {
		request *http.Request
		want    bool
	}{
		"Mastodon's":               {signed(t, "/inbox?a=b", "/inbox?a=b", usual, now), true},
		"without the query":        {signed(t, "/inbox?a=b", "/inbox", usual, now), true},
		"labelled hs2019":          {signed(t, "/inbox", "/inbox", strings.Replace(usual, "rsa-sha256", "hs2019", 1), now), true},
		"with spaces":              {signed(t, "/inbox", "/inbox", strings.ReplaceAll(usual, ",", ", "), now), true},
		"of an escaped path":       {signed(t, "/@%C3%A9", "/@%C3%A9", usual, now), true},
		"from a clock that is off": {signed(t, "/inbox", "/inbox", usual, now.Add(50*time.Minute)), true},
		"for another path":         {signed(t, "/inbox", "/other", usual, now), false},
		"from long ago":            {signed(t, "/inbox", "/inbox", usual, now.Add(-2*time.Hour)), false},
		"with two lists":           {signed(t, "/inbox", "/inbox", usual+`,headers="(request-target) host date digest"`, now), false},
	} {
		if got := isGood(test.request); got != test.want {
			t.Errorf("%s: taken is %t", name, got)
		}
	}
}

func FuzzASignatureIsGoodOnlyIfItIsTheOneThatWasMade(f *testing.F) {
	good := signed(f, "/inbox", "/inbox", usual, time.Now())
	text := good.Header.Get("Signature")
	_, made, _ := strings.Cut(text, `signature="`)
	f.Add(text, good.Header.Get("Digest"))
	f.Add(`keyId="a",headers="(request-target) host date digest (created)",created=1,signature="`+made, "SHA-256=,SHA-512=x")
	f.Fuzz(func(t *testing.T, signature, digest string) {
		r := good.Clone(t.Context())
		r.Header.Set("Signature", signature)
		r.Header.Set("Digest", digest)
		// Base64 passes over line breaks, and the last digit has spare bits.
		isSame := strings.Contains(strings.NewReplacer("\r", "", "\n", "").Replace(signature), made[:len(made)-4]) && strings.TrimSpace(digest) == good.Header.Get("Digest")
		if isGood(r) && !isSame {
			t.Errorf("it took %q with %q", signature, digest)
		}
	})
}
