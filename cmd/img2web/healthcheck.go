package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"time"
)

const healthcheckTimeout = 8 * time.Second

type healthcheckCommand struct{ listenFlags }

func (c *healthcheckCommand) Run(ctx context.Context, streams console) error {
	if err := c.settle(); err != nil {
		return err
	}
	ready, err := http.NewRequestWithContext(ctx, http.MethodGet, c.localURL(c.Listen)+"/readyz", nil)
	if err != nil {
		return err
	}
	client := http.Client{
		Timeout: healthcheckTimeout,
		// The certificate is for the site's public name, and nothing secret is sent.
		Transport: &http.Transport{TLSClientConfig: &tls.Config{ServerName: c.Domain, InsecureSkipVerify: true}}, //nolint:gosec // See above.
	}
	response, err := client.Do(ready)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", ready.URL, response.Status)
	}
	streams.printf("ready\n")
	return nil
}
