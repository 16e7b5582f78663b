package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/drift/triage"
	"github.com/takeover/takeover/internal/plan/planning"
	"github.com/takeover/takeover/internal/report/handover"
	"github.com/takeover/takeover/pkg/result"
)

// driftRun is the options of a command that plans roots.
type driftRun struct {
	*survey
	inputs   planning.Inputs
	plans    []string
	parallel int
	trail    bool
}

func (a *app) driftCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drift [directory]",
		Short: "Explain what apply would do, who caused it and what to do",
		Long: `Plans each root and workspace in a private copy, which runs its providers and
data sources, and takes no lock. It explains each change, and sorts them into
four batches. It writes nothing: see decide, and audit --drift.`,
		Example: `  takeover drift
  takeover drift --root envs/prod --var-file prod.tfvars
  takeover drift --plan plan.json
  takeover drift --fail-on medium --new-only`,
	}
	r := a.driftFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		found, units, err := a.triage(cmd, args, r)
		if err != nil {
			return err
		}
		if err := a.print(r.shown(found, units), &r.output); err != nil {
			return err
		}
		return r.verdict(found.Document)
	}
	return cmd
}

// driftFlags are those of a command that always plans.
func (a *app) driftFlags(cmd *cobra.Command) *driftRun {
	r := &driftRun{survey: a.surveyCommand(cmd, result.CheckDrift)}
	r.Drift = true
	r.planFlags(cmd)
	cmd.Flags().BoolVar(&r.trail, "trail", false, "with --plan, still read the states and ask CloudTrail")
	return r
}

func (r *driftRun) planFlags(cmd *cobra.Command) {
	r.inputs.Flags(cmd)
	r.showValuesFlag(cmd)
	cmd.Flags().StringArrayVar(&r.plans, "plan", nil, "read the saved plan in this `file`, or its JSON, instead of planning; repeatable")
	cmd.Flags().IntVar(&r.parallel, "parallel", 4, "plan this `number` of roots at once")
	cmd.Flags().BoolVar(&r.newOnly, "new-only", false, "count toward --fail-on only the changes that the baseline lacks")
}

// checkPlanFlags keeps audit from ignoring them in silence.
func (r *driftRun) checkPlanFlags(cmd *cobra.Command) error {
	for _, name := range []string{"var-file", "var", "plan", "parallel", "new-only", "show-values"} {
		if cmd.Flags().Changed(name) && !r.Drift {
			return fmt.Errorf("--%s is for plans: add --drift", name)
		}
	}
	return nil
}

func (r *driftRun) checkPlanning() error {
	switch {
	case !r.Drift:
		return nil
	case r.parallel < 1:
		return errors.New("--parallel must be at least 1")
	case r.newOnly && r.failOn == "":
		return errors.New("--new-only narrows --fail-on: add that, as in --fail-on low")
	case len(r.plans) > 0 && len(r.Workspaces) > 1:
		return errors.New("with --plan, --workspace names the plan's own: pass it once")
	case len(r.plans) > 0:
		return nil
	case r.Offline:
		return errors.New("a plan reads AWS, which --offline forbids: give a saved one with --plan")
	}
	return r.inputs.Check(&r.Options)
}

// triage surveys the estate and, if the options ask for drift, plans it.
func (a *app) triage(cmd *cobra.Command, dirs []string, r *driftRun) (*audit.Survey, []*triage.Unit, error) {
	if err := cmp.Or(r.checkPlanning(), r.checkShowValues(a.Out)); err != nil {
		return nil, nil, err
	}
	noNetwork, onlyDrift := r.Offline, !slices.Contains(r.Checks, result.CheckRoots)
	onlySaved := onlyDrift && len(r.plans) > 0
	r.Offline = r.Offline || onlySaved && !r.trail
	r.PlanFlags = audit.PlanFlags{VarFiles: r.inputs.VarFiles, Vars: r.inputs.Vars, Saved: r.plans}
	found, err := a.survey(cmd, dirs, r.survey)
	if err != nil || !r.Drift {
		return found, nil, err
	}
	doc := found.Document
	if onlyDrift {
		doc.Imports, doc.Types = nil, nil
	}
	if onlySaved {
		// A saved plan needs neither a state nor code.
		doc.Scope.Checks = nil
		doc.Gaps = slices.DeleteFunc(doc.Gaps, func(g result.Gap) bool { return g.Check == result.CheckStates || found.Repository.Files == 0 })
	}
	units, err := triage.Run(cmd.Context(), found, triage.Options{
		Audit: &r.Options, Inputs: r.inputs, Saved: r.plans, Parallel: r.parallel, NoNetwork: noNetwork,
	})
	if err != nil {
		return nil, nil, err
	}
	a.compareWithBaseline(found, units, r)
	return found, units, nil
}

// compareWithBaseline leaves every change new if there is none to read, so that none passes unseen.
func (a *app) compareWithBaseline(found *audit.Survey, units []*triage.Unit, r *driftRun) {
	save := found.Commands().Run.Typed().Takeover("audit", "--drift")
	switch baseline, err := handover.ReadDriftBaseline(found.Home()); {
	case err != nil:
		a.status.Warn(fmt.Sprintf("%s is not used, since %v: restore it from git, or delete it and run %s", handover.DriftBaseline, err, save))
	case baseline != nil:
		handover.MatchMasked(found.Document, baseline, found.Masker, triage.EntriesOf(units).Of)
		handover.CompareDrift(found.Document, baseline)
		handover.MaskChanges(found.Document.Drift.Fixed, found.Masker)
	case r.newOnly:
		a.status.Warn("there is no baseline, so every change is new: " + save + " saves one")
	}
}
