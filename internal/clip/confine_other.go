//go:build !linux

package clip

import "syscall"

func dieWithParent() *syscall.SysProcAttr { return nil }

func confine(int, bool) {}
