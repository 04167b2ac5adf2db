package isolate

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/img2web/img2web/internal/blog"
)

const part = "the image decoder"

// child is a process that decodes one request at a time.
type child struct {
	decoder  decoder
	process  *exec.Cmd
	requests io.Writer
	replies  *bufio.Reader
	// expiry runs while the child is idle.
	expiry *time.Timer
}

func startChild(d decoder) (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, blog.Outage(part, err)
	}
	process := exec.Command(program) //nolint:gosec,noctx // The program is this one, and it outlives a request.
	process.Env = childEnvironment(d)
	requests, inErr := process.StdinPipe()
	replies, outErr := process.StdoutPipe()
	if err := cmp.Or(inErr, outErr, process.Start()); err != nil {
		return nil, blog.Outage(part, err)
	}
	return &child{decoder: d, process: process, requests: requests, replies: bufio.NewReader(replies)}, nil
}

// childEnvironment leaves out the server's own, which holds its secrets.
func childEnvironment(d decoder) []string {
	env := []string{
		childVariable + "=" + string(d),
		// With this, glibc zeroes what it allocates. The gaps in a damaged
		// picture would otherwise show the last one, which is someone else's.
		"MALLOC_PERTURB_=255",
	}
	if path, ok := os.LookupEnv("LD_LIBRARY_PATH"); ok {
		env = append(env, "LD_LIBRARY_PATH="+path)
	}
	return env
}

// ask ends the child if it gives no reply, or if ctx ends first.
func (c *child) ask(ctx context.Context, r request) (answer reply, err error) {
	spare := context.AfterFunc(ctx, func() { _ = c.process.Process.Kill() })
	if err = gob.NewEncoder(c.requests).Encode(r); err == nil {
		err = gob.NewDecoder(c.replies).Decode(&answer)
	}
	if spare() && err == nil {
		return answer, nil
	}
	c.stop()
	if state := c.process.ProcessState; ctx.Err() == nil && state.ExitCode() == panicStatus {
		return reply{}, fmt.Errorf("the decoder crashed: %w", err)
	}
	return reply{}, blog.Outage(part, errors.Join(ctx.Err(), err))
}

// panicStatus is how a Go program exits when it crashes, as against being killed.
const panicStatus = 2

func (c *child) stop() {
	_ = c.process.Process.Kill() // It may have ended already.
	_ = c.process.Wait()
}
