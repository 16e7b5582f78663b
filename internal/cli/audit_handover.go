package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/report/handover"
	"github.com/takeover/takeover/internal/report/redact"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// shared returns the document as it may be printed.
func (o *output) shared(doc *result.Document) *result.Document {
	if !o.redact {
		return doc
	}
	return redact.Document(doc, audit.Rules())
}

func (a *app) measure(outcome *audit.Survey) {
	if err := handover.Measure(outcome.Home(), outcome.Document); err != nil {
		a.status.Warn(fmt.Sprintf("%s is not used, since %v: restore it from git, or delete it to start again", handover.Baseline, err))
	}
}

// writeHandover writes the report and the baselines, and returns the lines that say so.
func writeHandover(outcome *audit.Survey, s *survey) (messages []string, err error) {
	home, doc := outcome.Home(), outcome.Document
	say := func(applies bool, format string, arguments ...any) {
		if applies {
			messages = append(messages, fmt.Sprintf(format, arguments...))
		}
	}
	report, baseline := filepath.Join(s.Dir, handover.Report), filepath.Join(s.Dir, handover.Baseline)
	handover.MarkFirstPlans(doc)
	// The baseline comes first, since the report shows progress against it.
	saved, baselineErr := handover.SaveBaseline(home, doc)
	var written handover.Written
	if _, absent := os.Lstat(report); absent == nil && len(s.Roots)+len(s.Workspaces) > 0 {
		say(true, "%s is unchanged: it describes every root, and this run did not.", report)
	} else if written, err = handover.WriteReport(home, doc, handover.MaskLine(outcome.Masker)); err == nil {
		say(written.First, "Wrote %s", report)
		say(!written.First, "Updated %s", report)
		say(len(written.Kept) > 0, "It keeps %s, dated, from when more was read.", words.Count(len(written.Kept), "earlier part"))
	}
	say(saved == handover.SavedFirst, "Saved this first audit as %s", baseline)
	say(saved == handover.SavedLater, "Added this audit to %s, since none before it read the same.", baseline)
	say(written.First || saved == handover.SavedFirst, "This maps the estate's weak points: commit it only to a private repository.")
	plans, plansErr := handover.SaveFirstPlans(home, doc)
	say(plans > 0, "Saved %s in %s", words.Count(plans, "first plan"), filepath.Join(s.Dir, handover.DriftBaseline))
	masked, maskErr := handover.MaskBaselines(home, outcome.Masker)
	for _, name := range masked {
		say(true, "Masked values in %s that may be secret. If it was committed with a secret, rotate that.", filepath.Join(s.Dir, name))
	}
	return messages, errors.Join(err, baselineErr, plansErr, maskErr)
}

func writeRedacted(outcome *audit.Survey, s *survey) (messages []string, err error) {
	if err := handover.WriteRedacted(outcome.Home(), s.shared(outcome.Document)); err != nil {
		return nil, err
	}
	return []string{fmt.Sprintf("Wrote %s, without people's notes. %s and the baseline are unchanged.",
		filepath.Join(s.Dir, handover.Redacted), handover.Report)}, nil
}

// refuseWithCheck keeps --check from ignoring a flag in silence.
func refuseWithCheck(changed func(flag string) bool) error {
	for _, name := range []string{"output", "format", "all", "redact", "root", "workspace"} {
		if changed(name) {
			return errors.New("--check only compares the whole of " + handover.Report + ", and prints no result: leave out --" + name)
		}
	}
	return nil
}

func (a *app) checkReport(outcome *audit.Survey, s *survey) error {
	a.measure(outcome)
	path := filepath.Join(s.Dir, handover.Report)
	parts, err := handover.Outdated(outcome.Home(), outcome.Document)
	switch {
	case errors.Is(err, handover.ErrNoReport):
		return &exitError{exitReached, path + " does not exist: run the audit without --check to write it"}
	case err != nil:
		return err
	case len(parts) > 0:
		return &exitError{exitReached, fmt.Sprintf("%s is out of date in: %s. Run the audit without --check to update it, or check with the flags that wrote it",
			path, strings.Join(parts, ", "))}
	}
	a.status.say(path + " is up to date.")
	return s.verdict(outcome.Document)
}
