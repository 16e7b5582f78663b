package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/handover"
	"github.com/takeover/takeover/internal/redact"
	"github.com/takeover/takeover/pkg/result"
)

// shared returns the document as it may be printed.
func (o *output) shared(doc *result.Document) *result.Document {
	if !o.redact {
		return doc
	}
	return redact.Document(doc, audit.Rules())
}

func (a *app) measure(outcome *audit.Survey, saving bool) {
	if err := handover.Measure(outcome.Home(), outcome.Document, saving); err != nil {
		a.status.Warn(fmt.Sprintf("%s is not used, since %v: restore it from git, or delete it to start again", handover.Baseline, err))
	}
}

func (a *app) writeRedacted(outcome *audit.Survey, s *survey) error {
	if err := handover.WriteRedacted(outcome.Home(), s.shared(outcome.Document)); err != nil {
		return err
	}
	a.status.say("\nWrote " + filepath.Join(s.Dir, handover.Redacted) + ", without people's notes. " + handover.Report + " and the baseline are unchanged.")
	return nil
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
	a.measure(outcome, false)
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
