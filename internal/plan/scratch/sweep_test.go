package scratch

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestSweepTakesOnlyWhatAKilledRunLeft(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs modes and links")
	}
	parent := t.TempDir()
	t.Setenv("TMPDIR", parent)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	running := func(d *Dir, err error) *Dir {
		check(err)
		t.Cleanup(func() { check(d.Remove()) })
		check(os.WriteFile(filepath.Join(d.Path, "state"), nil, 0o600))
		return d
	}
	killed := func(d *Dir, err error) string {
		check(running(d, err).lock.Unlock())
		return d.Path
	}
	unmarked := func(name, holds string, age time.Duration) string {
		path := filepath.Join(parent, name)
		check(os.MkdirAll(filepath.Join(path, holds), 0o700))
		check(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		return path
	}
	const days = 72 * time.Hour
	linked := killed(Beside(filepath.Join(t.TempDir(), "elsewhere")))
	check(os.Symlink(linked, filepath.Join(parent, "takeover-9")))
	stays := map[string]bool{
		running(New()).Path: true,
		running(Beside(filepath.Join(parent, "a"))).Path: true,
		linked: true,
		unmarked("takeover-1", "tree", time.Hour):  true,
		unmarked("takeover-2", "notes", days):      true,
		unmarked("takeover-demo-3", "tree", days):  true,
		unmarked("mine.partial", "tree", days):     true,
		unmarked("takeover-4", "tree", days):       false,
		killed(New()):                              false,
		killed(Beside(filepath.Join(parent, "b"))): false,
	}
	if others := killed(New()); os.Chown(others, os.Geteuid()+1, -1) == nil {
		stays[others] = true
	}
	Sweep(parent)
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: should stay: %v; got %v", path, want, err)
		}
	}
}
