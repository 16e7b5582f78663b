package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/report/handover"
	"github.com/takeover/takeover/internal/report/sheet"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

// output is where a result goes, and what it does to the exit code.
type output struct {
	report.Options
	file   string
	failOn result.Severity
	// newOnly keeps the changes of the baseline from counting toward --fail-on.
	newOnly bool
	// allowGaps keeps gaps from changing the exit code.
	allowGaps bool
	// inventory is set for a command that prints one.
	inventory bool
	redact    bool
	// showValues prints withheld values. It changes no file.
	showValues bool
}

func (o *output) flags(cmd *cobra.Command) {
	o.Format = report.Table
	choiceFlag(cmd, &o.Format, "format", "the result's `format`", report.Formats()...)
	choiceFlag(cmd, &o.Table, "table", "the `list` that --format csv writes, if not the main one", sheet.Tables()...)
	cmd.Flags().StringVarP(&o.file, "output", "o", "", "write the result to this `file`, not to standard output")
	o.redactFlag(cmd)
	cmd.Flags().BoolVar(&o.All, "all", false, "show the rows that are otherwise only counted")
}

func (o *output) redactFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.redact, "redact", false, "replace names, IDs and free text with pseudonyms, for a copy to share")
}

// check refuses, before any work, a format or a file that cannot be written.
func (o *output) check() error {
	if o.Format == report.Driftctl && !o.inventory {
		return errors.New("--format driftctl writes an inventory, and this command prints none: " +
			"use it with inventory or audit, or pass --format json")
	}
	if o.Table != "" && o.Format != report.CSV {
		return errors.New("--table chooses the list that a CSV file holds: add --format csv")
	}
	if o.file == "" {
		return nil
	}
	if name := filepath.Base(o.file); strings.EqualFold(name, handover.Report) || filepath.Base(filepath.Dir(o.file)) == ".takeover" ||
		slices.Contains([]string{".tf", ".tfstate", ".tfvars"}, filepath.Ext(name)) {
		return fmt.Errorf("--output %s would overwrite a file that people or Terraform keep: choose another name", o.file)
	}
	if info, err := os.Stat(o.file); err == nil && info.IsDir() {
		return fmt.Errorf("--output %s is a directory: name a file", o.file)
	}
	if info, err := os.Stat(filepath.Dir(o.file)); err != nil || !info.IsDir() {
		return fmt.Errorf("--output %s: there is no directory %s", o.file, filepath.Dir(o.file))
	}
	return nil
}

func (a *app) print(doc *result.Document, o *output) error {
	doc, options := o.redacted(doc), o.Options
	if o.redact {
		options.Arguments = nil
	}
	options.Rules = ruleHelp()
	a.warnOfUnseenGaps(doc, o)
	if doc.Scope.Warning != "" && (o.file != "" || o.Format != report.Table) {
		a.status.Warn(doc.Scope.Warning)
	}
	if o.file == "" {
		options.Width = terminalWidth(a.Out)
		options.Color = options.Width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		return report.Render(a.Out, doc, options)
	}
	var rendered bytes.Buffer
	if err := report.Render(&rendered, doc, options); err != nil {
		return err
	}
	return o.save(rendered.Bytes())
}

func (o *output) save(rendered []byte) error {
	// A device, pipe or link that the user names, such as /dev/stdout, is written through.
	if info, err := os.Lstat(o.file); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(o.file, rendered, 0o600)
	}
	return textfile.Write(o.file, rendered, 0o644)
}

// applyFailOn returns the error that gives the exit code of --fail-on, if any.
func (o *output) applyFailOn(doc *result.Document) error {
	if o.failOn == "" {
		return nil
	}
	reached, gaps := 0, 0
	count := func(severity result.Severity) {
		if severity.Rank() >= o.failOn.Rank() {
			reached++
		}
	}
	for i := range doc.Findings {
		if doc.Findings[i].Accepted == "" {
			count(doc.Findings[i].Severity)
		}
	}
	for i := range doc.Secrets {
		if doc.Secrets[i].Accepted == "" {
			count(doc.Secrets[i].Severity)
		}
	}
	for i := range doc.Changes {
		if isNew := doc.Changes[i].New; !o.newOnly || isNew == nil || *isNew {
			count(doc.Changes[i].Severity)
		}
	}
	for i := range doc.Resources {
		count(doc.Resources[i].Severity)
	}
	for i := range doc.Gaps {
		if doc.Gaps[i].Accepted == "" {
			gaps++
		}
	}
	switch {
	case reached > 0:
		return &exitError{exitReached, fmt.Sprintf("%s reached --fail-on %s", words.Count(reached, "row"), o.failOn)}
	case gaps > 0 && !o.allowGaps:
		return &exitError{exitGaps, fmt.Sprintf("nothing reached --fail-on %s, but the run had %s", o.failOn, words.Count(gaps, "gap"))}
	}
	return nil
}
