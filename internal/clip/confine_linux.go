package clip

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// confine comes while the child is still loading its libraries, so its threads inherit the priority. It fails only for one that has ended.
func confine(pid int, isLong bool) {
	const lowestPriority = 19
	_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: memoryBytes, Max: memoryBytes}, nil)
	if isLong {
		_ = unix.Setpriority(unix.PRIO_PROCESS, pid, lowestPriority)
	}
}
