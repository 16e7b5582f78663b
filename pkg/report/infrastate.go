package report

import (
	"github.com/takeover/takeover/internal/report/infrastate"
	"github.com/takeover/takeover/pkg/result"
)

// InfraState returns the contents of INFRA-STATE.md, given the bytes that it
// holds now, undecoded, or none. Only the generated parts change: the takeover
// date, the encoding and all that people wrote are kept, and so is a dated copy of
// each part for which doc's audit read less. If the markers around those parts
// are damaged, the error names the line. doc.GeneratedAt must be set.
func InfraState(doc *result.Document, existing []byte) ([]byte, error) {
	if doc == nil {
		return nil, errNoDocument
	}
	page, _, err := infrastate.Update(doc, existing, nil)
	return page, err
}

// InfraStateCopy returns the generated parts alone, with no markers. It takes
// only the takeover date from the existing file.
func InfraStateCopy(doc *result.Document, existing []byte) ([]byte, error) {
	if doc == nil {
		return nil, errNoDocument
	}
	return infrastate.Copy(doc, existing)
}

// OutdatedParts names the parts of INFRA-STATE.md that are absent or that [InfraState] would
// change. People's text, ages, last-use dates and the audit's own date do not count.
func OutdatedParts(doc *result.Document, existing []byte) ([]string, error) {
	if doc == nil {
		return nil, errNoDocument
	}
	return infrastate.Outdated(doc, existing)
}
