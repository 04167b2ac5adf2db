package server

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

// Documents is the part of store.Store that holds a Domain's keys, so that all of a site's instances share them.
type Documents interface {
	Document(ctx context.Context, name string) (string, error)
	PutDocument(ctx context.Context, name, text string) error
}

// Domain is a name whose certificate the server gets and renews by itself.
type Domain struct {
	name    string
	manager *autocert.Manager
}

// NewDomain accepts the terms of the authority at an ACME directory.
func NewDomain(name, directory string, store Documents) *Domain {
	return &Domain{name, &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(name), Client: &acme.Client{DirectoryURL: directory}, Cache: acmeCache{store, directory},
	}}
}

// TLSConfig is for Serve.
func (d *Domain) TLSConfig() *tls.Config {
	config := d.manager.TLSConfig()
	config.MinVersion = tls.VersionTLS12
	return config
}

// PlainHandler answers the authority's challenges, and sends all else to the site's address.
func (d *Domain) PlainHandler(site *url.URL) http.Handler {
	return d.manager.HTTPHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := url.URL{Scheme: site.Scheme, Host: site.Host, Path: r.URL.Path, RawQuery: r.URL.RawQuery}
		http.Redirect(w, r, target.String(), http.StatusPermanentRedirect)
	}))
}

// Obtain gets the certificate before anyone asks for it, so that a failure is in the log and the first visitor need not wait.
func (d *Domain) Obtain(ctx context.Context, log *slog.Logger) {
	// Authorities allow five failures an hour.
	const pause = 20 * time.Minute
	hello := &tls.ClientHelloInfo{ServerName: d.name, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
	for {
		_, err := d.manager.GetCertificate(hello)
		if err == nil {
			log.InfoContext(ctx, "the certificate is ready", "domain", d.name)
			return
		}
		log.ErrorContext(ctx, "could not get a certificate; check that the name points here, and that ports 80 and 443 are open", "domain", d.name, "error", err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// acmeCache keeps each authority's things apart, so that a test's certificate is never served for the real one.
type acmeCache struct {
	store     Documents
	directory string
}

func (c acmeCache) Get(ctx context.Context, key string) ([]byte, error) {
	text, err := c.store.Document(ctx, c.directory+" "+key)
	if err != nil {
		return nil, err
	}
	if text == "" {
		return nil, autocert.ErrCacheMiss
	}
	return []byte(text), nil
}

func (c acmeCache) Put(ctx context.Context, key string, data []byte) error {
	return c.store.PutDocument(ctx, c.directory+" "+key, string(data))
}

func (c acmeCache) Delete(ctx context.Context, key string) error { return c.Put(ctx, key, nil) }
