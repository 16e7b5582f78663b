package triage

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/plan/planning"
	"github.com/takeover/takeover/internal/plan/tfrun"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/pkg/result"
)

const savedPlanFix = "save a plan where it runs, and give terraform show -json of it with --plan"

func (t *triage) planAll(ctx context.Context) ([]*Unit, error) {
	planner, err := planning.New(ctx, planning.Options{
		Repository: t.in.Repository, Roots: t.in.Roots(), States: t.in.IncludedStates(), Masker: t.in.Masker,
		Inputs: t.Inputs, Terraform: t.Terraform, Profile: t.Profile, Warn: t.in.Observer.Warn,
	})
	if err != nil {
		return nil, err
	}
	planner.Cache = tfrun.NewCache()
	defer planner.Cache.Close()
	var units []*Unit
	for _, root := range t.in.Roots() {
		units = append(units, t.unitsOf(root)...)
	}
	var done atomic.Int32
	report := func(n int32) {
		t.progress(fmt.Sprintf("Planning with %s: %d of %d done", planner.Program, n, len(units)))
	}
	report(0)
	return parallel.Map(units, max(t.Parallel, 1), func(u *Unit) *Unit {
		if u.gaps == nil && ctx.Err() == nil {
			t.plan(ctx, planner, u)
		}
		report(done.Add(1))
		return u
	}), nil
}

// unitsOf returns a root's workspaces. Those that cannot be planned have their gap.
func (t *triage) unitsOf(root *tfconfig.Root) (units []*Unit) {
	absent := false
	for _, row := range t.included[root.Path] {
		if row.Status == result.StateStale {
			continue
		}
		absent = absent || row.Status == result.StateAbsent
		if u := t.newUnit(root, row); row.Status != result.StateAbsent &&
			!slices.ContainsFunc(units, func(other *Unit) bool { return other.Row.Workspace == u.Row.Workspace }) {
			units = append(units, u)
		}
	}
	located := len(units) > 0
	if !located {
		if len(t.in.Filter.Workspaces) > 0 && !absent && root.Backend.Unresolved.IsZero() {
			return nil // It has no workspace of that name.
		}
		units = []*Unit{t.newUnit(root, result.State{Root: root.Path})}
	}
	recorded, path := t.in.ConfigOf(root.Path)
	for _, u := range units {
		switch skip := recorded.PlanSettings(path, u.Row.Workspace).Skip; {
		case skip != "":
			t.fail(u, phrase.New("plan.skipped", "the config skips it"), "remove skip from its root block")
			u.gaps[0].Accepted = skip
		case root.Terragrunt:
			t.fail(u, phrase.New("plan.terragrunt", "it is a Terragrunt unit, and takeover does not run Terragrunt"), savedPlanFix)
		case !located && absent:
			t.fail(u, phrase.New("plan.no-state", "it has no state, so a plan would only create everything"),
				"apply it if it is new, or see takeover import --recover if the state is lost")
		case !located:
			t.fail(u, phrase.New("plan.state-unlocated", "its state was not located"), "see takeover roots, or "+savedPlanFix)
		}
	}
	return units
}

func (t *triage) plan(ctx context.Context, planner *planning.Planner, u *Unit) {
	recorded, path := t.in.ConfigOf(u.Root.Path)
	settings := recorded.PlanSettings(path, u.Row.Workspace)
	planner = planner.With(planning.Inputs{VarFiles: settings.VarFiles, Vars: settings.Vars})
	u.Row.Source, u.Masker = planner.Program.String(), planner.Masker
	u.tofu = planner.Program.Tofu
	if err := planner.CheckVersion(u.Root); err != nil {
		t.fail(u, phrase.Of(err), "plan this root by itself, with --root and --terraform")
		return
	}
	inputs, _ := planner.Inputs(u.Root) // Open reports a file that is missing.
	u.VarFiles = inputs.VarFiles
	scratch, err := planner.Open(ctx, u.Root, u.Row.Workspace, nil)
	var planned tfrun.Planned
	if err == nil {
		defer scratch.Close()
		planned, err = scratch.Plan(ctx, tfrun.PlanOptions{})
	}
	if err != nil {
		t.fail(u, phrase.Of(planner.Explain(u.Root, err)), "correct that, or "+savedPlanFix)
		return
	}
	u.Plan, u.errors = planned.Plan, planned.Errors
}

// settle sets a unit's outcome. It runs after the explanation, which finds the plan's secrets to mask.
func (t *triage) settle(u *Unit) {
	switch {
	case len(u.errors) > 0:
		t.fail(u, phrase.New("plan.terraform-failed", "terraform plan failed: %s", tfrun.Describe(u.errors, u.Masker.Prose)),
			"correct that, or "+savedPlanFix)
	case u.Plan == nil:
	case u.Plan.Errored:
		t.fail(u, phrase.New("plan.errored", "the plan failed, so it shows only some of the changes"),
			"plan again, and correct what Terraform reports")
	case u.Plan.Incomplete:
		t.fail(u, phrase.New("plan.incomplete", "the plan was targeted or deferred, so it shows only some of the changes"),
			"plan the whole root")
	}
	if u.Plan != nil {
		u.Row.Outcome = result.Complete
		if len(u.gaps) > 0 {
			u.Row.Outcome = result.Partial
		}
	}
}
