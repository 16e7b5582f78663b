package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/textedit"
)

// Write puts files below dir: all of them, or none. A file that exists may only be added to.
func Write(dir string, files map[string][]byte) error {
	var edits []textedit.File
	for _, name := range slices.Sorted(maps.Keys(files)) {
		before, err := os.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("nothing was written: %w", err)
		}
		addition, extends := bytes.CutPrefix(files[name], before)
		if !extends || repeatsImport(before, addition) {
			return fmt.Errorf("nothing was written: %w", &textedit.ChangedError{Path: name})
		}
		edits = append(edits, textedit.File{Path: name, Before: before, After: files[name]})
	}
	return textedit.Write(dir, edits)
}

// repeatsImport reports whether a file has one of the import blocks to add, as when two runs overlap.
func repeatsImport(file, addition []byte) bool {
	existing := importBlocks(file)
	if len(existing) == 0 {
		return false
	}
	for block := range importBlocks(addition) {
		if existing[block] {
			return true
		}
	}
	return false
}

// importBlocks returns the text of each import block.
func importBlocks(code []byte) map[string]bool {
	blocks := map[string]bool{}
	for _, block := range hclfile.Parse(code, "").Body.Blocks {
		if block.Type == "import" {
			blocks[string(block.Range().SliceBytes(code))] = true
		}
	}
	return blocks
}
