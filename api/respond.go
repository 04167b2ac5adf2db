package api

import (
	"encoding/json"
	"io"
	"net/http"
)

const jsonType = "application/json"

func writeJSON(w http.ResponseWriter, status int, body any) error {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	return json.NewEncoder(w).Encode(body)
}

func writeText(w http.ResponseWriter, status int, text string) error {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, err := io.WriteString(w, text+"\n")
	return err
}

// noContent answers 204 unless the work failed.
func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// arrayStream writes a JSON array piece by piece. Nothing is sent before the
// first item, so a failure until then still gets its status.
type arrayStream struct {
	w     http.ResponseWriter
	begun bool
}

// startItem writes the start of the next item, which may be all of it.
func (a *arrayStream) startItem(start []byte) error {
	separator := ","
	if !a.begun {
		a.w.Header().Set("Content-Type", jsonType)
		a.begun, separator = true, "["
	}
	if _, err := io.WriteString(a.w, separator); err != nil {
		return err
	}
	_, err := a.w.Write(start)
	return err
}

func (a *arrayStream) end() error {
	if !a.begun {
		return writeJSON(a.w, http.StatusOK, []struct{}{})
	}
	_, err := io.WriteString(a.w, "]\n")
	return err
}
