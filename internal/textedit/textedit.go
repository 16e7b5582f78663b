// Package textedit shows edits to the user's files as a diff, and writes them safely.
package textedit

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/takeover/takeover/internal/textfile"
)

// File is one file's bytes before and after an edit, in the file's own encoding.
type File struct {
	// Path is relative to the repository, with forward slashes.
	Path string
	// Before is nil for a new file.
	Before, After []byte
}

// Diff returns a unified diff for people, in UTF-8 with plain line ends. The mask, which may be nil,
// is given each side whole, so that it finds a secret of which a hunk would show only some lines.
func Diff(files []File, mask func(string) string) string {
	text := func(data []byte) string {
		s := strings.ReplaceAll(string(textfile.Decode(data)), "\r\n", "\n")
		if mask != nil {
			return mask(s)
		}
		return s
	}
	var out strings.Builder
	for _, f := range files {
		old := "a/" + f.Path
		if f.Before == nil {
			old = "/dev/null"
		}
		context := udiff.DefaultContextLines
		if !slices.Contains([]string{".tf", ".tofu", ".hcl"}, filepath.Ext(f.Path)) {
			context = 0 // The neighbours in a variable file are often secrets.
		}
		before := text(f.Before)
		// The edits were made from this text, so they fit it.
		diff, _ := udiff.ToUnified(old, "b/"+f.Path, before, udiff.Lines(before, text(f.After)), context)
		out.WriteString(diff)
	}
	return out.String()
}

var secretLine = regexp.MustCompile(`(?i)((?:password|passwd|secret|token|(?:secret|private|api|access)_?key)"?[ \t]*[=:][ \t]*)"(?:[^"\\\n]|\\.)+"`)

// MaskNamed masks the literals that are named like a secret. The lines around an edit may hold one that nothing else marks.
func MaskNamed(text string) string { return secretLine.ReplaceAllString(text, `$1"(secret)"`) }

// Write replaces each file below dir in one step. It writes none if one has changed since it was read,
// and puts the others back if one cannot be written.
func Write(dir string, files []File) error {
	for _, f := range files {
		if err := unchanged(dir, f); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	for i, f := range files {
		if err := textfile.Write(filepath.Join(dir, f.Path), f.After, 0o644); err != nil {
			return fmt.Errorf("writing %s: %w; %s", f.Path, err, restore(dir, files[:i]))
		}
	}
	return nil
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

// Writable says why a path must not be edited: it leaves dir, or it is or lies behind a link.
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
	if err := Writable(dir, f.Path); err != nil {
		return err
	}
	changed := fmt.Errorf("%s has changed since it was read; run the command again", f.Path)
	name := filepath.Join(dir, f.Path)
	info, err := os.Lstat(name)
	switch {
	case os.IsNotExist(err) && f.Before == nil:
		return nil
	case os.IsNotExist(err), err == nil && (f.Before == nil || !info.Mode().IsRegular()):
		return changed
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	now, err := io.ReadAll(io.LimitReader(file, int64(len(f.Before))+1))
	if err == nil && !bytes.Equal(now, f.Before) {
		return changed
	}
	return err
}
