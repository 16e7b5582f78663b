package textedit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// appending adds a line to a file, and calls meanwhile between its read and its write.
func appending(dir, line string, meanwhile func()) error {
	return Update(dir, func() ([]File, error) {
		before, _ := os.ReadFile(filepath.Join(dir, "sub", "list"))
		meanwhile()
		return []File{{Path: "sub/list", Before: before, After: []byte(string(before) + line)}}, nil
	})
}

func TestOverlappingUpdatesAreAllKept(t *testing.T) {
	const runs = 24
	dir := t.TempDir()
	var wg sync.WaitGroup
	for i := range runs {
		wg.Go(func() {
			if err := appending(dir, fmt.Sprintln(i), func() {}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	list, _ := os.ReadFile(filepath.Join(dir, "sub", "list"))
	entries, _ := os.ReadDir(filepath.Join(dir, "sub"))
	if n := len(strings.Fields(string(list))); n != runs || len(entries) != 1 {
		t.Errorf("%d of %d lines, and the files %v", n, runs, entries)
	}
}

func TestUpdateKeepsWhatAPersonSavedMeanwhile(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "sub", "list")
	if err := appending(dir, "first\n", func() {}); err != nil {
		t.Fatal(err)
	}
	err := appending(dir, "second\n", sync.OnceFunc(func() { _ = os.WriteFile(name, []byte("mine!\n"), 0o600) }))
	if list, _ := os.ReadFile(name); err != nil || string(list) != "mine!\nsecond\n" {
		t.Errorf("got %q, %v", list, err)
	}
}
