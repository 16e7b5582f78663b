package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/takeover/takeover/internal/textfile"
)

// Write puts files below dir: all of them, or none. A file that exists may only be added to.
func Write(dir string, files map[string][]byte) (err error) {
	var undo []func() error
	defer func() {
		if err == nil {
			return
		}
		var failed error
		for _, step := range slices.Backward(undo) {
			failed = errors.Join(failed, step())
		}
		if failed == nil {
			err = fmt.Errorf("nothing was written: %w", err)
		} else {
			err = fmt.Errorf("%w; and not all that was written could be taken back: %w", err, failed)
		}
	}()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path, content := filepath.Join(dir, filepath.FromSlash(name)), files[name]
		before, err := os.ReadFile(path)
		existed := !errors.Is(err, fs.ErrNotExist)
		if existed && err != nil {
			return err
		}
		if len(content) < len(before) || !slices.Equal(content[:len(before)], before) {
			return fmt.Errorf("%s changed while takeover ran: run it again", name)
		}
		for _, made := range missingDirs(filepath.Dir(path)) {
			undo = append(undo, func() error { return remove(made) })
		}
		if err := textfile.Write(path, content, 0o644); err != nil {
			return err
		}
		undo = append(undo, func() error {
			if existed {
				return textfile.Write(path, before, 0o644)
			}
			return remove(path)
		})
	}
	return nil
}

// missingDirs returns the directories that a write into dir will make, outermost first.
func missingDirs(dir string) []string {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return nil
	}
	return append(missingDirs(filepath.Dir(dir)), dir)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
