package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/drift/triage"
	"github.com/takeover/takeover/internal/report/redact"
	"github.com/takeover/takeover/pkg/result"
)

func (o *output) showValuesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.showValues, "show-values", false, "show withheld values, on a terminal only; known secrets stay masked")
}

// checkShowValues refuses --show-values unless all the streams that would get the values are terminals.
func (o *output) checkShowValues(streams ...io.Writer) error {
	if !o.showValues {
		return nil
	}
	if o.file != "" || o.redact {
		return errors.New("--show-values is for reading on a terminal: leave out --output and --redact")
	}
	for _, stream := range streams {
		if terminalWidth(stream) == 0 {
			return errors.New("--show-values works only on a terminal, and this output goes to a pipe or a file: leave the flag out")
		}
	}
	return nil
}

// shown returns the document to print. With --show-values it is a copy, so that no file gets the values.
func (o *output) shown(found *audit.Survey, units []*triage.Unit) *result.Document {
	if !o.showValues {
		return found.Document
	}
	return triage.EntriesOf(units).Reveal(found.Document, triage.MaskerOf(found.Masker, units))
}

// redacted returns the document as it may be printed: with --redact, a copy with pseudonyms.
func (o *output) redacted(doc *result.Document) *result.Document {
	if !o.redact {
		return doc
	}
	return redact.Document(doc, audit.Rules())
}
