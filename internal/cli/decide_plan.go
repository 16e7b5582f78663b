package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/internal/drift/hcledit"
	"github.com/takeover/takeover/internal/drift/triage"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// withPlan takes the choices that are about a plan's changes.
func (d *deciding) withPlan() (*audit.Survey, error) {
	if err := d.checkPlanning(); err != nil {
		return nil, err
	}
	if d.address != "" && len(d.plans) == 0 {
		if err := d.narrow(); err != nil {
			return nil, err
		}
	}
	found, units, err := d.app.triage(d.cmd, []string{d.dir}, d.driftRun)
	if err != nil {
		return nil, err
	}
	for _, gap := range found.Document.Gaps {
		if gap.Accepted == "" {
			d.app.status.Warn(gap.Scope + ": " + gap.Reason + "; " + gap.Fix)
		}
	}
	units = slices.DeleteFunc(units, func(u *triage.Unit) bool { return u.Plan == nil })
	if len(units) == 0 {
		return nil, errors.New("there is no plan to decide on, so nothing was recorded")
	}
	d.desk.Repository, d.desk.Masker = found.Repository, triage.MaskerOf(found.Masker, units)
	d.desk.Run = found.Commands().Run.Typed()
	var items []decision.Item
	for _, u := range units {
		if u.Root == nil {
			return nil, fmt.Errorf("the plan in %s is of no root that is known: run decide in its repository, with --root", u.Row.Source)
		}
		place := placeOf(u, found)
		for i := range u.Changes {
			items = append(items, decision.Item{Place: place, Entry: &u.Changes[i]})
		}
	}
	switch {
	case d.address != "":
		err = d.one(items, units)
	case d.batch > 0:
		err = d.wholeBatch(items)
	default:
		err = d.walk(items)
	}
	// What was decided before a walk ended still gets its edit.
	return found, errors.Join(err, d.desk.Finish(d.write))
}

func placeOf(u *triage.Unit, found *audit.Survey) *decision.Place {
	others := slices.ContainsFunc(found.States, func(s result.State) bool {
		return s.Root == u.Row.Root && s.Status != result.StateStale && s.Status != result.StateAbsent && cmp.Or(s.Workspace, "default") != u.Row.Workspace
	})
	place := &decision.Place{
		Target:  hcledit.Target{Root: u.Root, Workspace: u.Row.Workspace, Plan: u.Plan, VarFiles: u.VarFiles, OtherWorkspaces: others},
		Changes: u.Changes, Ignored: u.Ignored, Terraform: u.Advice.Terraform, Takeover: u.Advice.Takeover,
	}
	for _, variable := range place.Terraform.Vars {
		place.Vars = append(place.Vars, strings.TrimSuffix(variable.Text, "="))
	}
	return place
}

func (d *deciding) one(all []decision.Item, units []*triage.Unit) error {
	var items []decision.Item
	var homes []home
	var instances []string
	for _, item := range all {
		if item.Choice = d.choice; item.Entry.Address == d.address {
			items, homes = append(items, item), append(homes, home{item.Entry.Root, item.Entry.Workspace})
		} else if tfstate.WithoutKeys(item.Entry.Address) == tfstate.WithoutKeys(d.address) {
			instances = append(instances, item.Entry.Address)
		}
	}
	if homes = slices.Compact(homes); len(homes) > 1 {
		return d.ambiguous(homes)
	}
	if len(items) > 0 {
		return d.desk.Decide(items...)
	}
	hint := "takeover drift lists those that there are"
	if len(instances) > 0 {
		hint = "name one instance, in quotes: " + words.Some(instances, 5)
	}
	for _, u := range units {
		earlier := d.desk.Config.Recorded(u.Row.Root, u.Row.Workspace, d.address)
		if deferred, err := d.desk.Revisit(earlier, u.Ignored, d.choice); deferred {
			return err
		}
		switch {
		case u.Row.Outcome != result.Complete:
			hint = "but the plan is not whole, as the warning says"
		case earlier != nil:
			hint = "if it was resolved, the choice clear removes its record"
		case slices.ContainsFunc(u.Ignored, func(e drift.Entry) bool { return e.Address == d.address }):
			hint = "its ignore_changes hides what changed in the cloud, so remove that entry first"
		}
	}
	return errors.New(d.desk.Masker.Redact("the plan has no change to " + d.address + "; " + hint))
}

func (d *deciding) wholeBatch(all []decision.Item) error {
	var items []decision.Item
	var left []string
	for _, item := range all {
		entry := item.Entry
		if entry.Batch != d.batch {
			continue
		}
		item.Choice = result.Decision{Choice: entry.Recommendation, Reason: d.choice.Reason}
		if entry.Recommendation == result.RecommendDefer {
			item.Choice.Until = d.choice.Until
		}
		name := entry.Address + " in " + decision.Where(entry.Root, entry.Workspace)
		switch earlier := entry.Decision; {
		case earlier != nil && earlier.Choice != entry.Recommendation:
			left = append(left, name+": it was decided as "+earlier.Choice)
		case entry.Recommendation == result.RecommendInvestigate, entry.Recommendation == result.RecommendApply,
			d.choice.Choice != "" && d.choice.Choice != entry.Recommendation:
			left = append(left, name+": the advice is to "+entry.Recommendation)
		case entry.Recommendation == result.RecommendDefer && d.choice.Until == "":
			return errors.New(d.desk.Masker.Redact("the advice is to defer " + name + ", which takes --until; nothing was recorded"))
		default:
			// A reason that was given for one change says more than a batch's.
			if earlier != nil {
				item.Choice.Reason = earlier.Reason
			}
			items = append(items, item)
		}
	}
	if len(left) > 0 {
		d.desk.Say(d.desk.Masker.Redact("Left as it is:\n- " + strings.Join(left, "\n- ") + "\n"))
	}
	if len(items) == 0 {
		d.desk.Say(fmt.Sprintf("Batch %d has no such change in the plans that were made, so nothing was recorded.", d.batch))
		return nil
	}
	return d.desk.Decide(items...)
}
