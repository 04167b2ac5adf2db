package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// service is a storage service's HTTP interface. The drivers make their five
// calls themselves, since the makers' clients would double the program's size.
type service struct {
	client interface {
		Do(*http.Request) (*http.Response, error)
	}
	// base starts every address.
	base string
	// sign, if set, adds credentials to a request that the client does not.
	sign func(request *http.Request, body []byte) error
}

// do returns a response only if it is a success. Both services ask their
// clients to repeat what fails in passing, so it tries up to four times.
func (s *service) do(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, error) {
	for pause := 100 * time.Millisecond; ; pause *= 3 {
		response, err := s.doOnce(ctx, method, path, header, body)
		if refusal, ok := errors.AsType[*statusError](err); err == nil || ok && !refusal.isPassing() || pause > time.Second {
			return response, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return nil, errors.Join(err, ctx.Err())
		}
	}
}

func (s *service) doOnce(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if header != nil {
		request.Header = header.Clone()
	}
	if s.sign != nil {
		if err := s.sign(request, body); err != nil {
			return nil, err
		}
	}
	// An answer that is compressed has no size. Proxies rewrite this header, so it is set after the signing.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := s.client.Do(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	explanation, _ := io.ReadAll(io.LimitReader(response.Body, 400)) // The status is enough without it.
	err = &statusError{status: response.StatusCode, explanation: bytes.Join(bytes.Fields(explanation), []byte(" "))}
	if response.StatusCode == http.StatusNotFound {
		err = absentError{err}
	}
	return nil, err
}

// send is do for a call whose response says nothing more. It is read to its end, so that its connection is used again.
func (s *service) send(ctx context.Context, method, path string, header http.Header, body []byte) error {
	response, err := s.do(ctx, method, path, header, body)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, response.Body)
	return errors.Join(err, response.Body.Close())
}

// fetch gets a document, and decodes it into a value.
func (s *service) fetch(ctx context.Context, path string, unmarshal func([]byte, any) error, into any) error {
	response, err := s.do(ctx, http.MethodGet, path, nil, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	document, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	return unmarshal(document, into)
}

func describeResponse(response *http.Response) Object {
	modified, _ := http.ParseTime(response.Header.Get("Last-Modified")) // Zero is unknown.
	return Object{Size: response.ContentLength, Modified: modified}
}

type statusError struct {
	status      int
	explanation []byte
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the service answered %d %s: %s", e.status, http.StatusText(e.status), e.explanation)
}

func (e *statusError) isPassing() bool {
	return e.status == http.StatusRequestTimeout || e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError
}
