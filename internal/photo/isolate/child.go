package isolate

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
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
	// ended is closed once the process has been waited for.
	ended chan struct{}
	// expiry runs while the child is idle.
	expiry *time.Timer
}

func startChild(d decoder) (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, blog.Outage(part, err)
	}
	process := exec.Command(program) //nolint:gosec,noctx // The program is this one, and it outlives a request.
	process.Env, process.SysProcAttr = childEnvironment(d), dieWithParent()
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, blog.Outage(part, err)
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return nil, blog.Outage(part, errors.Join(err, requests.Close()))
	}
	c := &child{decoder: d, process: process, requests: requests, replies: bufio.NewReader(replies), ended: make(chan struct{})}
	started := make(chan error)
	go c.run(started)
	if err := <-started; err != nil {
		return nil, blog.Outage(part, err)
	}
	return c, nil
}

// run holds its thread for as long as the child lives, since to Linux that thread is the parent.
func (c *child) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(c.ended)
	err := c.process.Start()
	if started <- err; err == nil {
		_ = c.process.Wait() // ask reads the exit status.
	}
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
	<-c.ended
}
