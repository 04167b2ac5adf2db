package server

import (
	"crypto/tls"
	"sync/atomic"
)

// Certificate is a TLS certificate that can be renewed while it is being served.
type Certificate struct {
	chainFile, keyFile string
	current            atomic.Pointer[tls.Certificate]
}

// LoadCertificate reads a PEM certificate chain and its key.
func LoadCertificate(chainFile, keyFile string) (*Certificate, error) {
	c := &Certificate{chainFile: chainFile, keyFile: keyFile}
	if err := c.Reload(); err != nil {
		return nil, err
	}
	return c, nil
}

// Reload reads the files again, for connections yet to come. If it fails, the certificate stays as it was.
func (c *Certificate) Reload() error {
	loaded, err := tls.LoadX509KeyPair(c.chainFile, c.keyFile)
	if err == nil {
		c.current.Store(&loaded)
	}
	return err
}

// TLSConfig is for Serve. It is nil without a certificate.
func (c *Certificate) TLSConfig() *tls.Config {
	if c == nil {
		return nil
	}
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.current.Load(), nil },
	}
}
