package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var temporaryName = regexp.MustCompile(`^` + prefix + `\d+$`)

// Sweep removes from parent the directories that killed runs of this user left.
func Sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || (!temporaryName.MatchString(entry.Name()) && !strings.HasSuffix(entry.Name(), partial)) {
			continue
		}
		info, err := entry.Info()
		if err != nil || !info.IsDir() || !isOwn(info) {
			continue
		}
		if d := at(filepath.Join(parent, entry.Name()), os.O_RDWR); d.isLeft(info) {
			_ = d.remove()
		}
	}
}

// isLeft reports whether the run that made the directory is gone. If so, it holds the lock.
func (d *Dir) isLeft(info fs.FileInfo) bool {
	if d.has(markName) {
		locked, _ := d.lock.TryLock()
		return locked
	}
	// The first release took no lock. Its copy of a checkout is known by its layout, and no plan takes a day.
	isCopy := temporaryName.MatchString(info.Name()) && info.Mode().Perm() == 0o700 && d.has("tree")
	return isCopy && !d.has(lockName) && time.Since(info.ModTime()) > 24*time.Hour
}

func (d *Dir) has(name string) bool {
	_, err := os.Lstat(filepath.Join(d.Path, name))
	return err == nil
}
