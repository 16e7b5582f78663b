// Package handover writes the files that an audit leaves in the repository.
package handover

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/takeover/takeover/internal/access/iamkey"
	"github.com/takeover/takeover/internal/textfile"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

// The files, relative to the repository.
const (
	Report   = "INFRA-STATE.md"
	Baseline = ".takeover/baseline.json"
	// Redacted is the copy of the report to share.
	Redacted = "INFRA-STATE.redacted.md"
	// DriftBaseline holds the first whole plan of each root and workspace.
	DriftBaseline = ".takeover/drift-baseline.json"
)

const maxReport = 64 << 20

// Written says which files are new.
type Written struct{ FirstReport, Baseline bool }

// Write updates the report, and saves the baseline if this is the first audit to measure the whole estate.
func Write(dir string, doc *result.Document) (Written, error) {
	path := filepath.Join(dir, Report)
	existing, err := readReport(path)
	if err != nil {
		return Written{}, fmt.Errorf("reading %s: %w; move it out of the way, or pass --no-write", path, err)
	}
	page, err := report.InfraState(doc, existing)
	if err != nil {
		return Written{}, fmt.Errorf("%s is unchanged: %w", path, err)
	}
	if err := textfile.Write(path, page, 0o644); err != nil {
		return Written{}, err
	}
	written := Written{FirstReport: len(existing) == 0}
	if canBeBaseline(doc) {
		written.Baseline, err = writeBaseline(filepath.Join(dir, filepath.FromSlash(Baseline)), doc)
	}
	return written, err
}

// WriteRedacted replaces the copy to share with one of doc, which must be redacted already.
func WriteRedacted(dir string, doc *result.Document) error {
	path := filepath.Join(dir, Report)
	existing, err := readReport(path)
	if err != nil {
		return fmt.Errorf("reading the takeover date from %s: %w", path, err)
	}
	page, err := report.InfraStateCopy(doc, existing)
	if err != nil {
		return err
	}
	return textfile.Write(filepath.Join(dir, Redacted), page, 0o644)
}

// ErrNoReport means that there is no report to check.
var ErrNoReport = errors.New("there is no " + Report)

// Outdated names the parts of the report that differ from what doc gives.
func Outdated(dir string, doc *result.Document) ([]string, error) {
	path := filepath.Join(dir, Report)
	existing, err := readReport(path)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	if existing == nil {
		return nil, ErrNoReport
	}
	return report.OutdatedParts(doc, existing)
}

func readReport(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, textfile.ErrNotRegular
	case info.Size() > maxReport:
		return nil, &textfile.TooLargeError{Limit: maxReport}
	}
	return os.ReadFile(path)
}

func writeBaseline(path string, doc *result.Document) (bool, error) {
	if _, err := os.Lstat(path); err == nil {
		return false, nil
	}
	first := *doc
	first.Progress = nil
	err := save(path, &first)
	return err == nil, err
}

func save(path string, doc *result.Document) error {
	if info, err := os.Lstat(filepath.Dir(path)); err == nil && !info.IsDir() {
		return fmt.Errorf("writing %s: %s is a link or a file; move it out of the way", path, filepath.Dir(path))
	}
	var saved bytes.Buffer
	if err := report.Render(&saved, doc, report.Options{Format: report.JSON}); err != nil {
		return err
	}
	return textfile.Write(path, []byte(iamkey.Shorten(saved.String())), 0o644)
}
