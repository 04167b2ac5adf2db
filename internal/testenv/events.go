package testenv

import (
	"bufio"
	"net/http"
	"strings"
)

// Events is an open stream of server-sent events.
type Events struct{ lines *bufio.Scanner }

// Events opens the caller's /events until the test ends.
func (c *Client) Events() Events {
	c.t.Helper()
	stream, err := c.Open(http.MethodGet, "/events", "", nil)
	Check(c.t, err)
	c.t.Cleanup(func() { stream.Body.Close() })
	if stream.StatusCode != http.StatusOK {
		c.t.Fatalf("/events: %s", stream.Status)
	}
	return Events{bufio.NewScanner(stream.Body)}
}

// Next waits for an event and returns its lines, or "" if the stream ends.
func (e Events) Next() string {
	var lines []string
	for e.lines.Scan() {
		switch line := e.lines.Text(); {
		case line == "" && lines != nil:
			return strings.Join(lines, "\n")
		case line != "" && line[0] != ':':
			lines = append(lines, line)
		}
	}
	return ""
}
