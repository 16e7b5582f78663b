// Package scratch keeps the private directories in which states lie in clear, and removes them however a run ends.
package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

const (
	prefix  = "takeover-"
	partial = ".partial"
	// lockName is locked for as long as the directory's run lives.
	lockName = ".takeover-lock"
	// markName is made once the lock is held. Only then does a free lock mean that the run is gone.
	markName = ".takeover-scratch"
)

// Dir is a directory that only this user can enter.
type Dir struct {
	// Path is absolute, and has no links.
	Path string
	lock *flock.Flock
}

// live holds the directories of this process.
var live = struct {
	sync.Mutex
	dirs map[*Dir]bool
}{dirs: map[*Dir]bool{}}

// New makes a directory under TMPDIR.
func New() (*Dir, error) {
	return create(func() (string, error) { return os.MkdirTemp("", prefix) })
}

// Beside makes the directory NAME.partial, in which to prepare NAME. It fails with [fs.ErrExist] if there is one.
func Beside(name string) (*Dir, error) {
	return create(func() (string, error) { return name + partial, os.Mkdir(name+partial, 0o700) })
}

func create(mkdir func() (string, error)) (*Dir, error) {
	live.Lock()
	defer live.Unlock()
	path, err := mkdir()
	if err != nil {
		return nil, err
	}
	d := at(path, os.O_CREATE|os.O_RDWR)
	// Where files cannot be locked, the directory gets no mark, and no other run removes it.
	if locked, _ := d.lock.TryLock(); locked {
		if err := os.WriteFile(filepath.Join(d.Path, markName), nil, 0o600); err != nil {
			return nil, errors.Join(err, d.remove())
		}
	}
	live.dirs[d] = true
	return d, nil
}

// at returns the directory at path, whose lock is opened with flag.
func at(path string, flag int) *Dir {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return &Dir{Path: path, lock: flock.New(filepath.Join(path, lockName), flock.SetFlag(flag))}
}

// Remove ends the processes that were left running in the directory, and removes it.
func (d *Dir) Remove() error {
	err := d.remove()
	live.Lock()
	defer live.Unlock()
	delete(live.dirs, d)
	return err
}

// remove takes the mark last, so that a later run finishes a removal that failed or was cut short.
func (d *Dir) remove() error {
	EndProcesses(d.Path)
	entries, err := os.ReadDir(d.Path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	for _, entry := range entries {
		if name := entry.Name(); name != lockName && name != markName {
			err = errors.Join(err, os.RemoveAll(filepath.Join(d.Path, name)))
		}
	}
	// Windows does not remove a file that is open.
	if err = errors.Join(err, d.lock.Unlock()); err != nil {
		return err
	}
	return os.RemoveAll(d.Path)
}

// Abandon removes every directory of a process that is about to exit. After it, making or removing one blocks.
func Abandon() {
	live.Lock()
	// The run goes on meanwhile, and may add a file to a directory that is being removed.
	for range 3 {
		for d := range live.dirs {
			_ = d.remove()
		}
	}
}
