package textedit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/takeover/takeover/internal/text/textfile"
)

// ChangedError means that a person or another run saved a file after it was read.
type ChangedError struct{ Path string }

func (e *ChangedError) Error() string {
	return e.Path + " has changed since it was read; run the command again"
}

// Update writes the files that edit returns. If one has changed since edit read it, edit is called again.
func Update(dir string, edit func() ([]File, error)) error {
	deadline := time.Now().Add(patience)
	for {
		files, err := edit()
		if err != nil {
			return err
		}
		err = Write(dir, files)
		if _, changed := errors.AsType[*ChangedError](err); !changed || time.Now().After(deadline) {
			return err
		}
	}
}

// Write replaces each file below dir in one step, under a lock. It writes
// none if one has changed since it was read, and puts the others back if one cannot be written.
func Write(dir string, files []File) (err error) {
	var parents, made []string
	for _, f := range files {
		if err := Writable(dir, f.Path); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
		parents = append(parents, filepath.Dir(filepath.Join(dir, f.Path)))
	}
	defer func() {
		if err != nil {
			for _, name := range slices.Backward(made) {
				_ = os.Remove(name) // Only an empty one goes.
			}
		}
	}()
	for _, parent := range parents {
		made = append(made, missingDirs(parent)...)
		if err := os.MkdirAll(parent, 0o755); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	unlock, err := lock(parents)
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	defer unlock()
	for _, f := range files {
		if err := unchanged(dir, f); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	for i, f := range files {
		if err := textfile.Write(filepath.Join(dir, f.Path), f.After, 0o644); err != nil {
			return fmt.Errorf("%w; %s", err, restore(dir, files[:i]))
		}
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

func restore(dir string, files []File) string {
	var left []string
	for _, f := range files {
		var err error
		if name := filepath.Join(dir, f.Path); f.Before == nil {
			err = os.Remove(name)
		} else {
			err = textfile.Write(name, f.Before, 0o644)
		}
		if err != nil {
			left = append(left, f.Path)
		}
	}
	if len(left) > 0 {
		return "these stay edited: " + strings.Join(left, ", ")
	}
	return "no file was changed"
}

// Writable returns an error if a path is outside dir, is a link, or is reached through one.
func Writable(dir, name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%s is outside the repository", name)
	}
	for _, part := range strings.Split(filepath.ToSlash(filepath.Clean(name)), "/") {
		dir = filepath.Join(dir, part)
		if info, err := os.Lstat(dir); err == nil && info.Mode()&os.ModeSymlink != 0 {
			return fmt.Errorf("%s is reached through a link", name)
		}
	}
	return nil
}

func unchanged(dir string, f File) error {
	now, err := textfile.ReadRaw(filepath.Join(dir, f.Path), int64(len(f.Before)))
	_, grown := errors.AsType[*textfile.TooLargeError](err)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !grown && !absent:
		return fmt.Errorf("reading %s: %w", f.Path, err)
	case grown, absent != (f.Before == nil), !bytes.Equal(now, f.Before):
		return &ChangedError{f.Path}
	}
	return nil
}
