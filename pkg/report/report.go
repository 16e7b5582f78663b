// Package report renders a [result.Document] for people and for programs.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/report/html"
	"github.com/takeover/takeover/internal/report/markdown"
	"github.com/takeover/takeover/internal/report/sheet"
	"github.com/takeover/takeover/internal/report/terminal"
	"github.com/takeover/takeover/internal/report/view"
	"github.com/takeover/takeover/pkg/result"
)

// Format is a way to write a document.
type Format string

// The formats.
const (
	Table    Format = "table"
	JSON     Format = "json"
	Markdown Format = "markdown"
	// Driftctl is the JSON of driftctl scan, for a document with an inventory.
	Driftctl Format = "driftctl"
	// HTML is one web page that works offline.
	HTML Format = "html"
	// SARIF is version 2.1.0, for code scanning.
	SARIF Format = "sarif"
	// CSV is one list, safe to open in a spreadsheet.
	CSV Format = "csv"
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
	// These are made to be committed, uploaded or posted.
	if options.Format == Markdown || options.Format == HTML || options.Format == SARIF {
		text = iamkey.Shorten(text)
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

func render(doc *result.Document, options Options) (string, error) {
	switch options.Format {
	case Table, "":
		screen := terminal.Screen{Width: options.Width, Color: options.Color}
		if options.Summary {
			return screen.Render(view.Summary(doc, options.Arguments))
		}
		return screen.Render(view.Report(doc, options.All))
	case Markdown:
		return markdown.Render(view.Report(doc, options.All)), nil
	case HTML:
		return html.Render(doc, options.All)
	case JSON:
		return encodeJSON(*doc)
	case SARIF:
		return encodeSARIF(doc, options)
	case CSV:
		return sheet.Render(doc, cmp.Or(options.Table, sheet.Main(doc)))
	case Driftctl:
		return encodeDriftctl(view.Cited(doc))
	}
	return "", fmt.Errorf("unknown format %q; use table, json, markdown, html, sarif, csv or driftctl", options.Format)
}
