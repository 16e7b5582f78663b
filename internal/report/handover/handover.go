// Package handover writes the files that an audit leaves in the repository.
package handover

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/report/infrastate"
	"github.com/takeover/takeover/internal/report/saved"
	"github.com/takeover/takeover/internal/report/view"
	"github.com/takeover/takeover/internal/text/textedit"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

// The files, relative to the repository.
const (
	Report   = "INFRA-STATE.md"
	Baseline = ".takeover/baseline.json"
	// Redacted is the copy of the report to share.
	Redacted = "INFRA-STATE.redacted.md"
	// DriftBaseline holds the first complete plan of each root and workspace.
	DriftBaseline = ".takeover/drift-baseline.json"
)

const maxReport = 64 << 20

// Written says what [WriteReport] did.
type Written struct {
	First bool
	// Kept are the parts in the file from audits that read more.
	Kept []view.Kept
}

// WriteReport updates the report. What it keeps of earlier audits passes through mask.
func WriteReport(dir string, doc *result.Document, mask func(string) string) (written Written, err error) {
	path := filepath.Join(dir, Report)
	err = textedit.Update(dir, func() ([]textedit.File, error) {
		existing, err := readReport(path)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w; move it out of the way, or pass --no-write", path, err)
		}
		page, kept, err := infrastate.Update(doc, existing, mask)
		if err != nil {
			return nil, fmt.Errorf("%s is unchanged: %w", path, err)
		}
		written = Written{First: len(existing) == 0, Kept: kept}
		return []textedit.File{{Path: Report, Before: existing, After: page}}, nil
	})
	return written, err
}

// Saved says what [SaveBaseline] made of an audit.
type Saved int

// An audit is no baseline, the first, or a later one that is like none before it.
const (
	NotSaved Saved = iota
	SavedFirst
	SavedLater
)

// SaveBaseline saves doc if it is the first audit to measure the whole infrastructure, or read
// more or less of it than each baseline. It sets doc's progress against the baseline as it is then.
func SaveBaseline(dir string, doc *result.Document) (Saved, error) {
	var files []textedit.File
	err := textedit.Update(dir, func() (_ []textedit.File, err error) {
		files, err = nextBaseline(dir, doc)
		return files, err
	})
	switch {
	case err != nil:
		return NotSaved, fmt.Errorf("saving %s: %w", Baseline, err)
	case len(files) == 0:
		return NotSaved, nil
	case files[0].Before == nil:
		return SavedFirst, nil
	}
	return SavedLater, nil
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

// readSaved returns a baseline's bytes and its document, with the errors of [saved.Read].
func readSaved(dir, name string) ([]byte, *result.Document, error) {
	return saved.Read(filepath.Join(dir, filepath.FromSlash(name)))
}

func encode(doc *result.Document) ([]byte, error) {
	var text bytes.Buffer
	err := report.Render(&text, doc, report.Options{Format: report.JSON})
	return []byte(iamkey.Shorten(text.String())), err
}
