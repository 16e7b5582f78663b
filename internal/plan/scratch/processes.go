package scratch

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Variable names the environment variable that holds a directory's path in every process that is started for it.
const Variable = "TAKEOVER_SCRATCH"

// EndProcesses kills the processes that both work in dir and have it in [Variable]. It finds
// them on Linux only, where terraform-exec puts them out of the reach of Ctrl-C.
func EndProcesses(dir string) {
	// One may start another just before it is killed.
	for range 10 {
		if !killIn(dir) {
			return
		}
	}
}

func killIn(dir string) (found bool) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if cwd, _ := os.Readlink(filepath.Join("/proc", entry.Name(), "cwd")); !strings.HasPrefix(cwd+"/", dir+"/") {
			continue
		}
		process, err := os.FindProcess(pid)
		if err != nil {
			continue
		}
		env, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "environ"))
		if bytes.Contains(env, []byte(Variable+"="+dir+"\x00")) {
			_, found = process.Kill(), true
		}
		_ = process.Release()
	}
	return found
}
