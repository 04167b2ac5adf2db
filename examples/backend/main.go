// Command backend stands in for an app's own backend, as docs/apps.md describes. It signs
// people in with tokens that img2web can check, and reviews held posts as webhooks tell of them.
package main

import (
	"context"
	"flag"
	"log/slog"
	"net/http"
	"os"
	"time"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:9000", "the address to serve on")
	site := flag.String("site", "http://127.0.0.1:8080", "img2web's address")
	flag.Parse()
	if err := serve(*listen, *site); err != nil {
		slog.ErrorContext(context.Background(), "stopped", "error", err)
		os.Exit(1)
	}
}

func serve(listen, site string) error {
	signIn, err := newSignIn("http://" + listen)
	if err != nil {
		return err
	}
	reviewer, err := newReviewer(site, os.Getenv("SERVICE_KEY"), os.Getenv("IMG2WEB_WEBHOOK_SECRET"))
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /.well-known/openid-configuration", signIn.discovery)
	routes.HandleFunc("GET /keys", signIn.keys)
	routes.HandleFunc("POST /token", signIn.token)
	routes.Handle("POST /hooks", reviewer)
	server := &http.Server{Addr: listen, Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	return server.ListenAndServe()
}
