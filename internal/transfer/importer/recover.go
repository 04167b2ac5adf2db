package importer

import (
	"fmt"
	"runtime/debug"

	"github.com/img2web/img2web/internal/blog"
)

// Recover turns a panic into *err, so that no archive can end the server. Each
// goroutine that reads one must defer it. What is being read goes in the message.
func Recover(err *error, what string) {
	if cause := recover(); cause != nil {
		*err = siteFailure{blog.Causef(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()), blog.Internal, "a bug in img2web stopped the import while reading %s", printable(what))}
	}
}
