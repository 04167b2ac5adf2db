package isolate

import "syscall"

// dieWithParent has the kernel end a child that is too busy to see its pipe close.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
