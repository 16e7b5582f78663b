package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces a file in one step, keeping its mode, or creates it with perm.
// A link is refused: a cloned repository could aim one at any file of the user's.
func Write(path string, data []byte, perm fs.FileMode) error {
	info, err := os.Lstat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("writing %s: it is a link or %w; move it out of the way", path, ErrNotRegular)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	if isNew {
		return os.Chmod(path, perm)
	}
	return nil
}
