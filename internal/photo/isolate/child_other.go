//go:build !linux

package isolate

import "syscall"

// dieWithParent asks for nothing here. A child ends when it finds its pipe closed.
func dieWithParent() *syscall.SysProcAttr { return nil }
