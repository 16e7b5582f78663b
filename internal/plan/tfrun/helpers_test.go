package tfrun

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newCheckout writes files into a new directory. A content of "-> target" makes a link.
func newCheckout(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := realPath(t.TempDir())
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(strings.ReplaceAll(target, "$TOP", dir), path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// snapshot returns the content of everything below dir, by relative path.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	if err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		all[filepath.ToSlash(strings.TrimPrefix(path, dir))] = string(content)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return all
}

func mustOpen(t *testing.T, options Options) *Copy {
	t.Helper()
	c, err := Open(t.Context(), options)
	if err != nil {
		t.Fatalf("%v: %#v", err, err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}
