package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, saved := range []string{"é\n", "\xef\xbb\xbfé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		if got := string(Decode([]byte(saved))); got != "é\n" {
			t.Errorf("%q decodes as %q", saved, got)
		}
	}
}

func TestReadRefusesWhatItCannotHold(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := Write(path, []byte("12345"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, 4); !errors.As(err, new(*TooLargeError)) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := Read(filepath.Dir(path), 5); !errors.Is(err, ErrNotRegular) {
		t.Errorf("a directory: %v", err)
	}
}

func TestWriteFollowsNoLink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(target, []byte("mine"), 0o600), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	err := Write(link, []byte("theirs"), 0o600)
	if kept, _ := os.ReadFile(target); err == nil || string(kept) != "mine" {
		t.Errorf("got %v, and the target holds %q", err, kept)
	}
}
