package mastodon

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/img2web/img2web/internal/blog"
	"github.com/img2web/img2web/internal/front/route"
	"github.com/img2web/img2web/internal/platform/ratelimit"
)

const jsonType = "application/json; charset=utf-8"

// entity is one of Mastodon's objects, as JSON.
type entity = json.RawMessage

// object is for an answer that is too small or too rare to need a type.
type object = map[string]any

// none is an empty list. Apps fail on a null in its place.
var none = [0]struct{}{}

// timestamp has exactly three decimals, without which some apps cannot read it.
func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func writeJSON(w http.ResponseWriter, body any) error {
	w.Header().Set("Content-Type", jsonType)
	return json.NewEncoder(w).Encode(body)
}

// done answers a write that has nothing to return. Some apps take a 204 for a broken server.
func done(w http.ResponseWriter, err error) error {
	if err != nil {
		return err
	}
	return writeJSON(w, object{})
}

// writeAmended writes an entity with some fields added or replaced.
func writeAmended(w http.ResponseWriter, original entity, fields object) error {
	var amended object
	if err := json.Unmarshal(original, &amended); err != nil {
		return err
	}
	maps.Copy(amended, fields)
	return writeJSON(w, amended)
}

// maxPooledBytes keeps the buffer of a rare large list from being held for good.
const maxPooledBytes = 256 << 10

var listBuffers = sync.Pool{New: func() any { return new([]byte) }}

// writeList is writeJSON without reading the entities again.
func writeList(w http.ResponseWriter, entities []entity) error {
	buffer := listBuffers.Get().(*[]byte)
	list := (*buffer)[:0]
	list = append(list, '[')
	for i, one := range entities {
		if i > 0 {
			list = append(list, ',')
		}
		list = append(list, one...)
	}
	list = append(list, "]\n"...)
	w.Header().Set("Content-Type", jsonType)
	err := route.Observe(w).WriteWhole(list)
	if cap(list) <= maxPooledBytes {
		*buffer = list
		listBuffers.Put(buffer)
	}
	return err
}

func invalid(format string, args ...any) error {
	return blog.Errorf(blog.InvalidParameter, format, args...)
}

func statusOf(err error) int {
	switch status := route.StatusOf(err); status {
	case http.StatusBadRequest, http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType:
		return http.StatusUnprocessableEntity
	case route.StatusUnknownLogin:
		return http.StatusNotFound
	default:
		return status
	}
}

// sentence is an error's message as an app shows it to a person.
func sentence(err error) string {
	text := blog.MessageOf(err)
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:] + "."
}

func fail(w http.ResponseWriter, _ *route.Request, err error) {
	writeFailure(w, statusOf(err), object{"error": sentence(err)})
}

func writeFailure(w http.ResponseWriter, status int, body object) {
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", cmp.Or(w.Header().Get("Retry-After"), "1"))
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has left.
}

const limitHeader, remainingHeader, resetHeader = "X-Ratelimit-Limit", "X-Ratelimit-Remaining", "X-Ratelimit-Reset"

// failWithin is fail that also tells when a rate limit will let the app go on.
func (h *handler) failWithin(class ratelimit.Class) func(http.ResponseWriter, *route.Request, error) {
	return func(w http.ResponseWriter, r *route.Request, err error) {
		if blog.CodeOf(err) == blog.RateLimited {
			seconds, _ := strconv.Atoi(w.Header().Get("Retry-After"))
			w.Header().Set(limitHeader, strconv.Itoa(h.Limits[class].Limit))
			w.Header().Set(remainingHeader, "0")
			w.Header().Set(resetHeader, timestamp(h.Now().Add(time.Duration(seconds)*time.Second)))
		}
		fail(w, r, err)
	}
}
