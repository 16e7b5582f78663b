// Package triage plans a survey's roots, and turns the plans into explained and advised changes.
package triage

import (
	"cmp"
	"context"
	"runtime"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/drift/advice"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/plan/planning"
	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/plan/tfrun"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

// Unit is one root and workspace, and what its plan showed.
type Unit struct {
	// Root is nil for a saved plan whose root is not in the repository.
	Root *tfconfig.Root
	Row  result.Plan
	// Plan is nil if there is none.
	Plan *tfplan.Plan
	drift.Explanation
	// VarFiles are the absolute paths of the variable files that the plan was given.
	VarFiles []string
	// Advice is what the advice was made from. It is empty without a plan.
	Advice advice.Input

	state result.State
	// file holds the plan, if it is a saved one.
	file string
	// tofu is set if OpenTofu made the plan.
	tofu   bool
	errors []tfrun.Diagnostic
	gaps   []result.Gap
}

// Options say what to plan.
type Options struct {
	Audit  *audit.Options
	Inputs planning.Inputs
	// Saved are files that hold plans, which are read instead.
	Saved []string
	// Parallel is how many roots are planned at once.
	Parallel int
	// NoNetwork keeps Terraform from being started at all.
	NoNetwork bool
}

// Run plans, and adds the changes to the survey's document. A root that cannot be planned is a gap.
func Run(ctx context.Context, survey *audit.Survey, options Options) (units []*Unit, err error) {
	t := &triage{Options: options, survey: survey, states: map[string][]result.State{}, included: map[string][]result.State{}}
	for _, row := range survey.States {
		t.states[row.Root] = append(t.states[row.Root], row)
	}
	for _, stored := range survey.Included {
		t.included[stored.Row.Root] = append(t.included[stored.Row.Root], stored.Row)
	}
	defer t.progress("")
	if len(options.Saved) > 0 {
		units, err = t.readSaved(ctx)
	} else {
		units, err = t.planAll(ctx)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	parallel.Map(units, runtime.GOMAXPROCS(0), t.explain)
	gaps := t.attribute(ctx, units)
	t.conclude(units, gaps)
	return units, ctx.Err()
}

type triage struct {
	Options
	survey *audit.Survey
	// states and included are the survey's, by root.
	states, included map[string][]result.State
}

func (t *triage) progress(text string) {
	if t.Audit.Observer != nil {
		t.Audit.Observer.Progress(text)
	}
}

func (t *triage) newUnit(root *tfconfig.Root, state result.State) *Unit {
	return &Unit{
		Root: root, state: state, Explanation: drift.Explanation{Masker: t.survey.Masker},
		Row: result.Plan{Root: state.Root, Workspace: cmp.Or(state.Workspace, "default"), State: state.Location, Outcome: result.NotRun},
	}
}

// fail records why a unit has no plan, or only part of one.
func (t *triage) fail(u *Unit, reason phrase.Phrase, fix string) {
	root := t.survey.Repository.Cite(u.Row.Root)
	scope := phrase.New("plan", "plan of %s", root)
	if u.Row.Workspace != "default" {
		scope = phrase.New("in-workspace", "%s, workspace %s", scope, u.Row.Workspace)
	}
	gap := phrase.Gap(scope, reason, fix)
	gap.Root, gap.Workspace = root, u.Row.Workspace
	u.gaps = append(u.gaps, gap)
}
