package audit

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/internal/check/policy/analyzer"
	"github.com/takeover/takeover/internal/check/policy/ignore"
	"github.com/takeover/takeover/internal/check/policy/source"
	"github.com/takeover/takeover/internal/state/statestore"
	"github.com/takeover/takeover/pkg/result"
)

// policyReadings is what the policy check read.
type policyReadings struct {
	all       []policy.Policy
	problems  []policy.Problem
	gaps      []result.Gap
	validated int
	// plan is set if the policies are a plan's.
	plan *policyPlan
}

// onlyCode is true of a run that says nothing of states, and asks AWS only to validate.
func (o *Options) onlyCode() bool {
	return slices.Equal(o.Checks, []result.CheckName{result.CheckPolicy}) || slices.Equal(o.Checks, []result.CheckName{result.CheckModules})
}

func (o *Options) validatePolicy() error {
	if o.Validate && o.Offline {
		return errors.New("--validate sends the policies to AWS, which --offline forbids: leave one of them out")
	}
	return nil
}

// readForMasking reads the states in the checkout, whose secrets must not be printed, and no others.
func (r *readings) readForMasking(ctx context.Context) {
	r.Offline = true
	r.connect(ctx)
	r.found = statestore.Read(ctx, r.withRemote(statestore.Options{Repository: r.repository, NoSession: r.noSession}))
	r.Offline = !r.Validate
	r.connect(ctx)
}

func (r *readings) readPolicies(ctx context.Context) (err error) {
	if !r.wants(result.CheckPolicy) {
		return nil
	}
	r.Observer.Progress("Reading policies")
	p := &r.policies
	if r.PolicyPlan != "" {
		if err := r.readPolicyPlan(); err != nil {
			return err
		}
	} else {
		p.all, p.gaps = source.Read(ctx, r.repository)
		p.all = r.narrowPolicies(p.all)
	}
	p.problems = policy.Judge(p.all)
	r.askAnalyzer(ctx)
	if p.plan != nil {
		p.plan.Place(p.all, p.problems, Rules())
	}
	ignore.Apply(r.repository.Dir, p.problems)
	return nil
}

func (r *readings) askAnalyzer(ctx context.Context) {
	switch p := &r.policies; {
	case !r.Validate:
	case r.session == nil:
		p.gaps = append(p.gaps, r.noSession.Gap(analyzer.Scope))
	default:
		r.Observer.Progress("Asking IAM Access Analyzer")
		config := r.session.Config(cmp.Or(append(slices.Clone(r.Regions), r.session.HomeRegion())...))
		verdict := analyzer.Validate(ctx, config, p.all, p.problems)
		p.problems, p.gaps, p.validated = append(p.problems, verdict.Problems...), append(p.gaps, verdict.Gaps...), verdict.Validated
	}
}

// narrowPolicies keeps those of the --root roots and of the local modules that they call.
func (r *readings) narrowPolicies(all []policy.Policy) []policy.Policy {
	if len(r.narrowed) == 0 {
		return all
	}
	included, isRoot := map[string]bool{}, map[string]bool{}
	for _, root := range r.repository.Roots {
		if isRoot[root.Path] = true; slices.Contains(r.narrowed, root.Path) {
			for _, dir := range r.repository.Reachable(root.CodeDir()) {
				included[dir] = true
			}
		}
	}
	return slices.DeleteFunc(all, func(p policy.Policy) bool {
		written := p.Document.At.File
		// A shared module also attaches what other roots pass to it.
		foreign := path.Ext(written) == ".tf" && isRoot[path.Dir(written)] && !included[path.Dir(written)]
		return foreign || !included[path.Dir(cmp.Or(p.Attached.File, written))]
	})
}

func (r *readings) judgePolicies(doc *result.Document) {
	if !r.wants(result.CheckPolicy) {
		return
	}
	var findings []result.Finding
	for _, problem := range r.policies.problems {
		findings = append(findings, problem.Finding)
	}
	addFindings(doc, findings)
	addGaps(doc, result.CheckPolicy, r.policies.gaps...)
	doc.Policies = countPolicies(r.policies.all)
	doc.Policies.Validated = r.policies.validated
	if r.policies.plan != nil {
		doc.Policies.Plan = r.policies.plan.name
	}
}

func countPolicies(all []policy.Policy) *result.Policies {
	counts := &result.Policies{Incomplete: []result.IncompletePolicy{}}
	for _, p := range all {
		at := cmp.Or(p.Attached, p.Document.At)
		row := result.IncompletePolicy{Subject: p.Subject, Outcome: result.Partial, File: at.File, Line: at.Line}
		switch extent := p.Document.Extent(); {
		case p.Invalid != nil, extent == policy.ExtentWhole:
			counts.Full++
			continue
		case extent == policy.ExtentPartial:
			counts.Partial++
		default:
			counts.Unchecked++
			row.Outcome = result.NotRun
		}
		counts.Incomplete = append(counts.Incomplete, row)
	}
	slices.SortStableFunc(counts.Incomplete, func(a, b result.IncompletePolicy) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Subject, b.Subject))
	})
	return counts
}

// policiesRead says whether any policy may have escaped the check, and counts them.
func (r *readings) policiesRead(p *result.Policies) (partial bool, check result.Check) {
	check = result.Check{Name: result.CheckPolicy, Counts: result.Counts{Full: p.Full, Partial: p.Partial, Unchecked: p.Unchecked}}
	if r.Validate {
		check.Kind, check.Counts.Validated = result.DetailValidated, p.Validated
	}
	codeUnread := p.Plan == "" && (len(r.repository.Gaps) > 0 || r.repository.Files == 0)
	return codeUnread || len(p.Incomplete) > 0, check
}

// UnacceptedPolicyProblems are the policy findings that neither a comment nor the config accepts,
// with their places and corrections. They are not masked.
func (s *Survey) UnacceptedPolicyProblems() []policy.Problem {
	return slices.DeleteFunc(slices.Clone(s.read.policies.problems), func(p policy.Problem) bool {
		return slices.ContainsFunc(s.Document.Findings, func(f result.Finding) bool {
			return f.Accepted != "" && f.Rule == p.Rule && f.Line == p.Line && path.Join(f.Repository, f.File) == s.Repository.Cite(p.File)
		})
	})
}
