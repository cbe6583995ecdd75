//go:build unix

package sandbox

import "syscall"

// newFamily starts a session, so that one signal reaches every descendant, and none has a terminal to ask at.
func newFamily() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true}
}

func killFamily(pid int) {
	_ = syscall.Kill(-pid, syscall.SIGKILL) // It may have ended.
}
