// Package report renders a [result.Document] for people and for programs.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/pkg/result"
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
	// Arguments are added to the command that the summary suggests, after those of the document's own run.
	Arguments []string
	// All shows the rows that are otherwise only counted. JSON always holds every row.
	All bool
	// Table is the JSON key of the list that [CSV] holds; by default, the document's main one.
	Table string
	// Rules are the help for findings in [SARIF].
	Rules []Rule
}

var errNoDocument = errors.New("there is no document to report on")

// Render writes doc to w. It keeps the order of doc's rows, which should be that of urgency.
func Render(w io.Writer, doc *result.Document, options Options) error {
	if doc == nil {
		return errNoDocument
	}
	text, err := render(doc, options)
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func render(doc *result.Document, options Options) (string, error) {
	var names []string
	for _, format := range formats {
		if format.name != cmp.Or(options.Format, Table) {
			names = append(names, string(format.name))
			continue
		}
		text, err := format.write(doc, options)
		if format.published {
			text = iamkey.Shorten(text)
		}
		return text, err
	}
	last := len(names) - 1
	return "", fmt.Errorf("unknown format %q; use %s or %s", options.Format, strings.Join(names[:last], ", "), names[last])
}
