package tfrun

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// markerVariable holds the copy's directory in every process that descends from its Terraform.
const markerVariable = "TAKEOVER_SCRATCH"

// watch ends the copy's processes if a command outlasts an interrupt. terraform-exec
// kills only Terraform, and then waits for any child that holds its output open.
func watch(ctx context.Context, dir string) (stop func()) {
	done := make(chan struct{})
	unwatch := context.AfterFunc(ctx, func() {
		select {
		case <-done:
		case <-time.After(windDown):
			endStragglers(dir)
		}
	})
	return func() {
		unwatch()
		close(done)
	}
}

// endStragglers kills the processes that both work in dir and carry its marker. It finds
// them on Linux only, where terraform-exec puts them out of the reach of Ctrl-C.
func endStragglers(dir string) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if cwd, _ := os.Readlink(filepath.Join("/proc", entry.Name(), "cwd")); !strings.HasPrefix(cwd, dir+"/") {
			continue
		}
		process, err := os.FindProcess(pid)
		if err != nil {
			continue
		}
		if env, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ")); bytes.Contains(env, []byte(markerVariable+"="+dir+"\x00")) {
			_ = process.Kill()
		}
		_ = process.Release()
	}
}
