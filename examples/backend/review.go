package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// reviewer takes webhooks. It publishes each held post, unless its caption looks like an advertisement.
type reviewer struct {
	site, key string
	verifier  *standardwebhooks.Webhook
}

func newReviewer(site, key, secret string) (*reviewer, error) {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return &reviewer{site: site, key: key, verifier: verifier}, err
}

type message struct {
	Type string
	Data struct{ Login, ID string }
}

func (v *reviewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	news, err := v.read(r)
	if err != nil {
		http.Error(w, "this is not from img2web", http.StatusBadRequest)
		return
	}
	if news.Type != "post.pending" {
		return
	}
	if err := v.review(r.Context(), url.PathEscape(news.Data.Login)+"/"+url.PathEscape(news.Data.ID)); err != nil {
		slog.ErrorContext(r.Context(), "could not review a post", "error", err)
		w.WriteHeader(http.StatusInternalServerError) // The message will come again.
	}
}

func (v *reviewer) read(r *http.Request) (news message, _ error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, 64<<10))
	if err != nil {
		return news, err
	}
	if err := v.verifier.Verify(body, r.Header); err != nil {
		return news, err
	}
	err = json.Unmarshal(body, &news)
	return news, err
}

// review reads the post as it is now, since a message may be late, or a repeat.
func (v *reviewer) review(ctx context.Context, post string) error {
	var held struct {
		Caption  string
		Pending  bool
		EditedAt string `json:"edited_at"`
	}
	if err := v.call(ctx, http.MethodGet, "/posts/"+post, &held); err != nil {
		return err
	}
	switch {
	case !held.Pending:
		return nil
	case strings.Contains(strings.ToLower(held.Caption), "buy now"):
		return v.call(ctx, http.MethodDelete, "/review/"+post, nil)
	}
	return v.call(ctx, http.MethodPost, "/review/"+post+"?edited_at="+url.QueryEscape(held.EditedAt), nil)
}

// call acts as an admin. A post that has gone is no failure.
func (v *reviewer) call(ctx context.Context, method, path string, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, v.site+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+v.key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return json.NewDecoder(response.Body).Decode(answer)
	case http.StatusNoContent, http.StatusNotFound:
		return nil
	}
	return fmt.Errorf("%s %s: status %d", method, path, response.StatusCode)
}
