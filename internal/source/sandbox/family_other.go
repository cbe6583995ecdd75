//go:build !unix

package sandbox

import (
	"os"
	"syscall"
)

func newFamily() *syscall.SysProcAttr {
	return nil
}

// killFamily reaches only the worker itself here.
func killFamily(pid int) {
	if process, err := os.FindProcess(pid); err == nil {
		_ = process.Kill() // It may have ended.
	}
}
