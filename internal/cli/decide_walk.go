package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

const (
	answerSkip = "skip"
	answerQuit = "quit"
	// shownAttributes and shownValue keep a change on one screen.
	shownAttributes = 12
	shownValue      = 200
)

// walk asks about each undecided change, and records each answer as it comes.
func (d *deciding) walk(items []decision.Item) error {
	items = slices.DeleteFunc(items, func(item decision.Item) bool { return item.Entry.Decision != nil })
	slices.SortStableFunc(items, func(a, b decision.Item) int {
		return cmp.Or(a.Entry.Batch-b.Entry.Batch, b.Entry.Severity.Rank()-a.Entry.Severity.Rank())
	})
	if len(items) == 0 {
		d.desk.Say("The plans that were made have no undecided change.")
		return nil
	}
	ctx, stop := context.WithCancel(d.cmd.Context())
	defer stop()
	q := questions{ctx: ctx, lines: readLines(ctx, d.app.In), status: d.app.status}
	var err error
	for i, item := range items {
		change := item.Entry.Change
		if d.showValues {
			change.Attributes = item.Entry.Revealed(d.desk.Masker)
		}
		d.app.status.say(d.desk.Masker.Redact(fmt.Sprintf("\n[%d of %d] %s", i+1, len(items), describeChange(&change))))
		if item.Choice, err = d.interview(q); err != nil {
			break
		}
		if item.Choice.Choice == answerSkip {
			continue
		}
		if err = d.desk.Decide(item); err != nil {
			break
		}
	}
	d.desk.Say(fmt.Sprintf("\nDecided %d of %s.", len(d.desk.Decided), words.Count(len(items), "change")))
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// interview ends with io.EOF when the user has had enough.
func (d *deciding) interview(q questions) (choice result.Decision, err error) {
	answers := append(slices.Clone(config.Choices), answerSkip, answerQuit)
	choice.Choice, err = q.ask("adopt, revert, defer, manual, skip or quit (a letter will do)", "", func(typed string) (string, error) {
		for _, answer := range answers {
			if typed != "" && strings.HasPrefix(answer, strings.ToLower(typed)) {
				return answer, nil
			}
		}
		return "", errors.New("type one of those letters")
	})
	switch {
	case err != nil, choice.Choice == answerSkip:
		return choice, err
	case choice.Choice == answerQuit:
		return choice, io.EOF
	case choice.Choice == result.RecommendDefer:
		choice.Until, err = q.ask("Until", d.choice.Until, func(typed string) (string, error) { return typed, decision.CheckUntil(typed, d.desk.Today) })
	}
	if err == nil {
		choice.Reason, err = q.ask("Reason", d.choice.Reason, decision.Reason)
	}
	return choice, err
}

func describeChange(c *result.Change) string {
	lines := []string{fmt.Sprintf("%s in %s: %s, %s, batch %d", c.Address, decision.Where(c.Root, c.Workspace), c.Action, c.Severity, c.Batch), c.Summary}
	for i, a := range c.Attributes {
		if i == shownAttributes {
			lines = append(lines, fmt.Sprintf("and %d more, which takeover drift shows", len(c.Attributes)-i))
			break
		}
		lines = append(lines, fmt.Sprintf("%s: code %s, cloud %s", a.Path, showValue(a.Code), showValue(a.Cloud)))
	}
	if by := c.ChangedBy; by != nil {
		lines = append(lines, fmt.Sprintf("Changed by %s, with %s, at %s.", by.User, by.Event, by.Time.UTC().Format("2006-01-02 15:04 UTC")))
	}
	return strings.Join(append(lines, "Advice: "+c.Recommendation+". "+c.Why), "\n  ")
}

// showValue leaves a long value out whole, since a secret that was cut short could not be masked.
func showValue(value []byte) string {
	if len(value) > shownValue {
		return "(too long to show)"
	}
	return cmp.Or(string(value), "null")
}

// questions are put on standard error.
type questions struct {
	ctx    context.Context
	lines  <-chan string
	status *status
}

// ask repeats a question until accept takes the answer. An empty one stands for the preset.
func (q questions) ask(question, preset string, accept func(string) (string, error)) (string, error) {
	if preset != "" {
		question += " (Enter for the flag's)"
	}
	for {
		fmt.Fprint(q.status.out, question+": ")
		select {
		case <-q.ctx.Done():
			return "", q.ctx.Err()
		case line, open := <-q.lines:
			if !open {
				return "", io.EOF
			}
			answer, err := accept(cmp.Or(strings.TrimSpace(line), preset))
			if err == nil {
				return answer, nil
			}
			q.status.say("  " + err.Error())
		}
	}
}

// readLines reads apart from the caller, as a read of a terminal outlasts Ctrl-C.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			select {
			case lines <- scanner.Text():
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}
