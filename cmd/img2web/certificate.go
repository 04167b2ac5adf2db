package main

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/img2web/img2web/internal/front/server"
)

// loadCertificate returns nil for a server that speaks plain HTTP.
func (c *serveCommand) loadCertificate() (*server.Certificate, error) {
	if c.TLSCert == "" && c.TLSKey == "" {
		return nil, nil
	}
	certificate, err := server.LoadCertificate(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must name a certificate and its key: %w", err)
	}
	return certificate, nil
}

// reloadOnHangup answers SIGHUP until stop is called. With no certificate, the server only survives it.
func reloadOnHangup(certificate *server.Certificate, log *slog.Logger) (stop func()) {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		for range hangups {
			if certificate == nil {
				log.Info("got SIGHUP, but there is no TLS certificate to reload")
			} else if err := certificate.Reload(); err != nil {
				log.Error("could not reload the TLS certificate; the old one stays in use", "error", err)
			} else {
				log.Info("reloaded the TLS certificate")
			}
		}
	}()
	return func() {
		signal.Stop(hangups)
		close(hangups)
	}
}
