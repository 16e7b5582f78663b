package recovery

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/plan/tfplan"
)

// A plan shows an argument that a variable sets to null, and AWS then fills in, just as it shows
// one that waits for another resource. Modules are full of the first kind. So when nothing else
// is left to match, such arguments are assumed to be null, and the next plan judges that.

// assumption is an argument of an instance.
type assumption struct{ address, argument string }

// mayBeNull reports whether an unknown argument comes from inputs alone, as far as a plan tells.
func mayBeNull(unknown, expression attributes) bool {
	return unknown.JSON() == "true" && !slices.ContainsFunc(expression.Get("references").Texts(), func(reference string) bool {
		root, _, _ := strings.Cut(reference, ".")
		return !slices.Contains([]string{"var", "local", "each", "count"}, root)
	})
}

// matchAssuming matches as if the maybeNull arguments were unset, and returns the probes that this needs.
func (s *search) matchAssuming(plan *tfplan.Plan) (added bool, probes []probe) {
	strict := map[*instance]instance{}
	for _, in := range s.instances((*instance).open) {
		strict[in] = *in
		in.assumed = slices.DeleteFunc(slices.Clone(in.maybeNull),
			func(name string) bool { return s.disproved[assumption{in.Address, name}] })
		isAssumed := func(name string) bool { return slices.Contains(in.assumed, name) }
		in.set, in.pending = slices.DeleteFunc(slices.Clone(in.set), isAssumed), slices.DeleteFunc(slices.Clone(in.pending), isAssumed)
	}
	added, probes = s.match(plan), s.nextProbes()
	for in, before := range strict {
		// What was not found on an assumption may still exist.
		if in.match == nil && len(in.candidates) == 0 {
			*in = before
		}
	}
	return added, probes
}

// retract takes back the matches whose assumed arguments turned out to be set.
func (s *search) retract(plan *tfplan.Plan) (retracted bool) {
	for _, change := range plan.Changes {
		in := s.wanted[change.Address]
		if in == nil || in.match == nil {
			continue
		}
		wrong := slices.DeleteFunc(changed(change), func(name string) bool { return !slices.Contains(in.assumed, name) })
		if len(wrong) == 0 {
			continue
		}
		for _, name := range wrong {
			s.disproved[assumption{in.Address, name}] = true
		}
		for _, o := range in.match.objects {
			if !in.kind.NonOwning {
				o.taken = ""
			}
		}
		in.match, in.pending, retracted = nil, wrong, true
		in.wait()
	}
	return retracted
}
