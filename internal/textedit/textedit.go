// Package textedit shows edits to the user's files as a diff, and writes them safely.
package textedit

import (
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
