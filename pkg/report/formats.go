package report

import (
	"cmp"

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

// formats is the one list of formats. [Render], its errors and the --format flag all read it.
var formats = []struct {
	name  Format
	write func(*result.Document, Options) (string, error)
	// published formats are made to be committed, uploaded or posted, so access key IDs are shortened in them.
	published bool
}{
	{name: Table, write: encodeTable},
	{name: JSON, write: encodeJSON},
	{name: Markdown, write: encodeMarkdown, published: true},
	{name: HTML, write: encodeHTML, published: true},
	{name: SARIF, write: encodeSARIF, published: true},
	{name: CSV, write: encodeCSV},
	{name: Driftctl, write: encodeCitedDriftctl},
}

// Formats returns every format that [Render] writes.
func Formats() []Format {
	names := make([]Format, len(formats))
	for i, format := range formats {
		names[i] = format.name
	}
	return names
}

func encodeTable(doc *result.Document, options Options) (string, error) {
	screen := terminal.Screen{Width: options.Width, Color: options.Color}
	if options.Summary {
		return screen.Render(view.Summary(doc, options.Arguments)), nil
	}
	return screen.Render(view.Report(doc, options.All)), nil
}

func encodeMarkdown(doc *result.Document, options Options) (string, error) {
	return markdown.Render(view.Report(doc, options.All)), nil
}

func encodeHTML(doc *result.Document, options Options) (string, error) {
	return html.Render(doc, options.All)
}

func encodeCSV(doc *result.Document, options Options) (string, error) {
	return sheet.Render(doc, cmp.Or(options.Table, sheet.Main(doc)))
}

func encodeCitedDriftctl(doc *result.Document, _ Options) (string, error) {
	return encodeDriftctl(view.Cited(doc))
}
