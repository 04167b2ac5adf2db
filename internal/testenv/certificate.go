package testenv

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

// Authority is a throwaway one, with a certificate for the first loopback addresses and for the names below example.test.
type Authority struct {
	PEM         []byte
	Pool        *x509.CertPool
	certificate tls.Certificate
}

const loopbackHosts = 16

// TestAuthority returns the one of this process.
var TestAuthority = sync.OnceValue(func() Authority {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader) // None of these fails for such plain input.
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	root := &x509.Certificate{Subject: pkix.Name{CommonName: "test"}, NotBefore: from, NotAfter: until, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	rootData, _ := x509.CreateCertificate(rand.Reader, root, root, key.Public(), key)
	root, _ = x509.ParseCertificate(rootData)
	leaf := &x509.Certificate{Subject: pkix.Name{CommonName: "server"}, NotBefore: from, NotAfter: until, DNSNames: []string{"*.example.test"}}
	for i := range loopbackHosts {
		leaf.IPAddresses = append(leaf.IPAddresses, net.IPv4(127, 0, 0, byte(1+i)))
	}
	leafKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	leafData, _ := x509.CreateCertificate(rand.Reader, leaf, root, leafKey.Public(), key)
	pool := x509.NewCertPool()
	pool.AddCert(root)
	return Authority{pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: rootData}), pool, tls.Certificate{Certificate: [][]byte{leafData}, PrivateKey: leafKey}}
})

// Transport returns one that trusts the authority.
func (a Authority) Transport(t testing.TB) *http.Transport {
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: a.Pool}}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// ServeTLS serves HTTPS at a loopback address, whose port may be 0, until the test ends.
func ServeTLS(t testing.TB, address string, handler http.Handler) *httptest.Server {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	Check(t, err)
	server := &httptest.Server{
		Listener: listener, TLS: &tls.Config{Certificates: []tls.Certificate{TestAuthority().certificate}},
		Config: &http.Server{Handler: handler, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)},
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}
