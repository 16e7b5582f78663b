package textedit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteIsAllOrNothing(t *testing.T) {
	for name, why := range map[string]string{"old": "has changed", "../out": "outside", "link/new": "link"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "old"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(t.TempDir(), filepath.Join(dir, "link")); err != nil {
			t.Skip(err)
		}
		err := Write(dir, []File{{Path: "first", After: []byte("a")}, {Path: name, After: []byte("b")}})
		if _, absent := os.Stat(filepath.Join(dir, "first")); err == nil || !strings.Contains(err.Error(), why) || absent == nil {
			t.Errorf("%s: got %v, and of the first file %v", name, err, absent)
		}
	}
}
