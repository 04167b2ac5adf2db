package activitypub

import (
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-fed/httpsig"
)

// Signer signs requests as one actor, by draft-cavage-http-signatures.
type Signer struct {
	KeyID string
	Key   *rsa.PrivateKey
}

func digestOf(body []byte) string {
	sum := sha256.Sum256(body)
	return base64.StdEncoding.EncodeToString(sum[:])
}

// withTarget returns a request that the library reads as having this target, which it would otherwise unescape.
func withTarget(method, target string, header http.Header) *http.Request {
	return &http.Request{Method: method, URL: &url.URL{Path: target}, Header: header}
}

// Sign adds the headers. It takes no body for a GET.
func (s Signer) Sign(r *http.Request, body []byte) error {
	names := []string{httpsig.RequestTarget, "host", "date"}
	r.Header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	r.Header.Set("Host", r.URL.Host)
	defer r.Header.Del("Host")
	if body != nil {
		names = append(names, "digest", "content-type")
		r.Header.Set("Digest", "SHA-256="+digestOf(body))
	}
	signer, _, err := httpsig.NewSigner([]httpsig.Algorithm{httpsig.RSA_SHA256}, httpsig.DigestSha256, names, httpsig.Signature, 0)
	if err != nil {
		return err
	}
	if err := signer.SignRequest(s.Key, s.KeyID, withTarget(r.Method, r.URL.RequestURI(), r.Header), nil); err != nil {
		return err
	}
	// The library names no algorithm, and some servers want one.
	r.Header.Set("Signature", strings.Replace(r.Header.Get("Signature"), `algorithm="hs2019"`, `algorithm="rsa-sha256"`, 1))
	return nil
}

// Signature is a request's, whose date and digest are right. It proves nothing until IsBy says so. The zero value is none.
type Signature struct {
	KeyID string
	// readings are with the query and without, since Pixelfed leaves that out.
	readings []httpsig.Verifier
}

const maxSkew = time.Hour

var (
	parameterBreak = regexp.MustCompile(`"\s*,\s+`)
	signedNames    = regexp.MustCompile(`(?:^|,)headers="([^",]*)"(?:,|$)`)
)

// ReadSignature takes the site's public host, for which the request must have been signed. It takes no body for a GET.
func ReadSignature(r *http.Request, host string, body []byte) (signature Signature, _ error) {
	text := parameterBreak.ReplaceAllString(r.Header.Get("Signature"), `",`)
	listed := signedNames.FindStringSubmatch(text)
	// With two lists, this and the library could each read another.
	if listed == nil || strings.Count(","+text, ",headers=") > 1 {
		return signature, errors.New("it has no Signature header of draft-cavage-http-signatures")
	}
	required := []string{httpsig.RequestTarget, "host", "date"}
	if body != nil {
		required = append(required, "digest")
	}
	for _, name := range required {
		if !slices.Contains(strings.Split(strings.ToLower(listed[1]), " "), name) {
			return signature, fmt.Errorf("its signature must cover %s", name)
		}
	}
	if date, _ := http.ParseTime(r.Header.Get("Date")); time.Since(date).Abs() > maxSkew {
		return signature, errors.New("its Date is over an hour from now")
	}
	if body != nil && !hasDigest(r.Header.Get("Digest"), body) {
		return signature, errors.New("its Digest is not the SHA-256 of its body")
	}
	header := r.Header.Clone()
	header.Set("Signature", text)
	header.Set("Host", host)
	header.Del("Authorization")
	path, _, _ := strings.Cut(r.RequestURI, "?")
	for _, target := range slices.Compact([]string{r.RequestURI, path}) {
		reading, err := httpsig.NewVerifier(withTarget(r.Method, target, header))
		if err != nil {
			return Signature{}, errors.New("its Signature header is malformed, or has expired")
		}
		signature.KeyID, signature.readings = reading.KeyId(), append(signature.readings, reading)
	}
	return signature, nil
}

func hasDigest(header string, body []byte) bool {
	for digest := range strings.SplitSeq(header, ",") {
		if name, value, _ := strings.Cut(strings.TrimSpace(digest), "="); strings.EqualFold(name, "SHA-256") {
			return value == digestOf(body)
		}
	}
	return false
}

// IsBy reports whether the signature was made with an RSA key, which is given as PEM.
func (s Signature) IsBy(publicKey string) bool {
	const leastBits, mostBits = 2048, 8192
	key := parsePublicKey(publicKey)
	if key == nil || key.N.BitLen() < leastBits || key.N.BitLen() > mostBits {
		return false
	}
	return slices.ContainsFunc(s.readings, func(reading httpsig.Verifier) bool { return reading.Verify(key, httpsig.RSA_SHA256) == nil })
}

// parsePublicKey returns nil for anything but an RSA key.
func parsePublicKey(text string) *rsa.PublicKey {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	if block.Type == "RSA PUBLIC KEY" {
		key, _ := x509.ParsePKCS1PublicKey(block.Bytes)
		return key
	}
	parsed, _ := x509.ParsePKIXPublicKey(block.Bytes)
	key, _ := parsed.(*rsa.PublicKey)
	return key
}

// PublicPEM returns the half of a key that an actor publishes.
func PublicPEM(key *rsa.PrivateKey) string {
	data, _ := x509.MarshalPKIXPublicKey(&key.PublicKey) // It fails only for another kind of key.
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: data}))
}
