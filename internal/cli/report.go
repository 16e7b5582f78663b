package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit/merge"
	"github.com/takeover/takeover/internal/report/saved"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

func (a *app) reportCommand() *cobra.Command {
	o := &output{inventory: true}
	cmd := &cobra.Command{
		Use:   "report file...",
		Short: "Render or merge saved JSON, offline",
		Long: `Renders what any command printed with --format json, from a file or, with -,
from standard input. It reads no repository and uses no network, so one run can
give a result in every format.

Several files, such as one from each account's CI job, are merged into the
result that one run over those accounts would give.`,
		Example: `  takeover audit --format json --output audit.json
  takeover report audit.json --all
  takeover report audit.json --format sarif --output takeover.sarif
  takeover report audit.json --format csv --table findings
  takeover report prod.json staging.json --format html --output estate.html
  takeover report - --fail-on high < audit.json`,
		Args: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 {
				return errors.New(`report takes one file or more, or - for standard input; save one with "takeover audit --format json --output audit.json"`)
			}
			return nil
		},
		RunE: func(_ *cobra.Command, files []string) error { return a.runReport(files, o) },
	}
	o.flags(cmd)
	failOnFlag(cmd, &o.failOn)
	cmd.Flags().Bool("offline", false, "changes nothing: report never uses the network")
	return cmd
}

func (a *app) runReport(files []string, o *output) error {
	if err := o.check(); err != nil {
		return err
	}
	docs, err := a.openSaved(files, o.file)
	if err != nil {
		return err
	}
	doc, err := merge.Documents(docs)
	if refused, ok := errors.AsType[*merge.Error](err); ok {
		return fmt.Errorf("cannot merge %s: %s", files[refused.Index], refused.Reason)
	} else if err != nil {
		return err
	}
	if o.Format == report.Driftctl && doc.Resources != nil {
		a.status.Warn("saved JSON lacks driftctl's own IDs, which differ for some types; for those, run inventory --format driftctl")
	}
	if err := a.print(doc, o); err != nil {
		return err
	}
	return o.applyFailOn(doc)
}

// openSaved reads each file, and refuses one that the output would replace.
func (a *app) openSaved(files []string, output string) (docs []*result.Document, _ error) {
	for _, name := range files {
		file, err := saved.Open(name, a.In)
		switch {
		case name == saved.Stdin:
			name = "standard input"
		case isSameFile(name, output):
			return nil, fmt.Errorf("--output %s would overwrite the saved result: choose another name", output)
		}
		if err != nil {
			return nil, fmt.Errorf(`cannot report on %s: %w; save a result with "takeover audit --format json --output audit.json"`,
				name, err)
		}
		if file.Newer {
			a.status.Warn(name + " has keys that this takeover does not know and leaves out; a newer one may show them")
		}
		docs = append(docs, file.Document)
	}
	return docs, nil
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
