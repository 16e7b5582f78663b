package audit

import (
	"fmt"
	"path/filepath"

	"github.com/takeover/takeover/internal/check/policy/planned"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/text/phrase"
)

// policyPlan is the plan whose policies are checked instead of the code's.
type policyPlan struct {
	*planned.Origins
	name string
	plan *tfplan.Plan
}

func (r *readings) readPolicyPlan() error {
	plan, err := tfplan.ReadFile(r.PolicyPlan)
	if err != nil {
		return fmt.Errorf("--plan %s: %w; %s", r.PolicyPlan, err, tfplan.ShowFix)
	}
	roots := r.chosenRoots()
	root := tfplan.IndexRoots(r.repository, roots).Of(plan)
	if len(roots) == 1 {
		root = roots[0]
	}
	var declared []tfconfig.Declaration
	if root != nil {
		declared = r.repository.Declarations(root)
	} else if len(roots) > 1 {
		r.Observer.Warn("the plan fits no single root, so its findings have no file and line: name the root with --root")
	}
	p := &r.policies
	p.plan = &policyPlan{name: filepath.Base(r.PolicyPlan), plan: plan}
	p.all, p.plan.Origins = planned.Read(plan, declared)
	if plan.Errored || plan.Incomplete {
		p.gaps = append(p.gaps, phrase.Gap(phrase.Verbatim(p.plan.name), phrase.New("policy.partial-plan", "the plan failed, was targeted or deferred changes, so it may lack policies"), "give a plan of the whole root that succeeded"))
	}
	return nil
}
