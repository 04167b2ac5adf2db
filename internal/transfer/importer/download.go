package importer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

func newClient(downloads int) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = downloads
	return &http.Client{Transport: transport}
}

func download(client *http.Client, address *url.URL) opener {
	return func(ctx context.Context) (content, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return content{}, withoutURL(err)
		}
		request.Header.Set("User-Agent", "img2web-import")
		response, err := client.Do(request)
		if err != nil {
			return content{}, withoutURL(err)
		}
		if response.StatusCode != http.StatusOK {
			response.Body.Close() //nolint:gosec // The status is the failure.
			return content{}, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
		}
		modified, _ := http.ParseTime(response.Header.Get("Last-Modified")) // Zero if there is none.
		return content{ReadCloser: response.Body, size: response.ContentLength, modified: modified}, nil
	}
}

// withoutURL drops the URL that net/http puts in its errors, query and all.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
