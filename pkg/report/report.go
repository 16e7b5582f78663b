// Package report renders a [result.Document] for people and for programs.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/takeover/takeover/pkg/result"
)

// Format is a way to write a document.
type Format string

// The formats.
const (
	Table    Format = "table"
	JSON     Format = "json"
	Markdown Format = "markdown"
)

// Options says how to render. The zero value gives plain tables for a pipe.
type Options struct {
	// Format is [Table] when empty.
	Format Format
	// Width is the terminal's width in columns; 0 means a pipe, and no wrapping.
	Width int
	// Color allows ANSI colours in tables.
	Color bool
	// Summary replaces the tables with one closing screen. Other formats ignore it.
	Summary bool
	// All shows the rows that are otherwise only counted. JSON always holds every row.
	All bool
}

// Render writes doc to w.
func Render(w io.Writer, doc *result.Document, options Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

// InfraState returns the contents of INFRA-STATE.md, given those that it has now, if any.
func InfraState(doc *result.Document, existing []byte) ([]byte, error) {
	return nil, errors.ErrUnsupported
}
