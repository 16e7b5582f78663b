//go:build e2e

package lab

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers a test binary that times out or panics, and so runs no clean-up.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
