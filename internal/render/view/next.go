package view

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/render/page"
	"github.com/takeover/takeover/internal/shell"
	"github.com/takeover/takeover/pkg/result"
)

func (v view) next(arguments []string) []page.Block {
	why, command := v.nextStep()
	if name, _, _ := strings.Cut(command, " "); slices.Contains([]string{"drift", "import", "roots"}, name) {
		// These work on one account.
		arguments = where(arguments, func(a string) bool { return !strings.HasPrefix(a, "--org=") && !strings.HasPrefix(a, "--account") })
	}
	if len(arguments) > 0 {
		command += " " + shell.Command(arguments...)
	}
	return []page.Block{page.Paragraph(page.Join(" ", page.Words("Next:").In(page.Strong), page.Words(why))), page.Code("takeover " + command)}
}

// nextStep puts harm before blind spots, and blind spots before tidiness.
func (v view) nextStep() (why, command string) {
	offline, regions := "", ""
	if v.Scope.Offline {
		offline = " --offline"
	}
	// So few regions were most likely chosen, since the default is every enabled one.
	if n := len(v.Scope.Regions); n > 0 && n <= namedRegions {
		regions = " --region " + shell.Quote(strings.Join(v.Scope.Regions, ","))
	}
	var secret, backend, access, change int
	for i := range v.Changes {
		change = max(change, v.Changes[i].Severity.Rank())
	}
	for _, s := range v.Secrets {
		secret = max(secret, s.Severity.Rank())
	}
	for _, f := range v.Findings {
		if topic(f) == topicState {
			backend = max(backend, f.Severity.Rank())
		} else if strings.HasPrefix(f.Rule, "access.") {
			access = max(access, f.Severity.Rank())
		}
	}
	unread := slices.ContainsFunc(v.States, func(s result.State) bool { return s.Status == result.StateUnread })
	importable := slices.ContainsFunc(v.Resources, func(r result.Resource) bool {
		return r.Status == result.Unmanaged && r.NoImport == "" && !r.Uncertain
	})
	high := result.High.Rank()
	switch {
	case v.Scope.Warning != "":
		return "settle the warning above, then audit again.", "audit" + offline + regions
	case change >= high && change > max(secret, backend, access):
		return "do not apply yet. This gives each change, with its steps:", "drift"
	case access >= high && access > max(secret, backend):
		return "close the ways into the account. This gives each, with its fix:", "access"
	case secret >= high && secret >= backend:
		return "rotate the exposed secrets. This lists where each is, and how:", "secrets" + offline
	case backend >= high:
		return "make the state safe. This gives each fix, ready to paste:", "backend" + offline
	case !v.ran(result.CheckInventory):
		return "compare the states with AWS. With credentials for the account, run:", "audit" + regions
	case unread || v.outcome(result.CheckStates) == result.Partial:
		return "get every state read. This says what each one needs:", "roots"
	case len(v.worryinglyMissing()) > 0:
		return "look at what is gone from AWS before anyone applies:", "inventory" + regions
	case change > 0:
		return "work through the pending changes, batch by batch:", "drift"
	case importable && len(v.Roots) > 0:
		return "bring the unmanaged resources into a root of your choice:", "import --root " + shell.Quote(v.largestRoot()) + regions
	case v.Drift == nil && !v.ran(result.CheckDrift) && len(v.Roots) > 0:
		return "see what an apply would change. This runs a plan, and applies nothing:", "drift"
	case backend > 0:
		return "tidy up the backends. This gives each fix, ready to paste:", "backend"
	case secret > 0:
		return "review the secrets that the states hold:", "secrets"
	case len(v.withStatus(result.Unmanaged)) > 0:
		return "review the unmanaged resources:", "inventory" + regions
	case len(v.Gaps) > 0:
		return "close the gaps. This lists each with its fix:", "audit --all" + regions
	}
	return "after the next change to the estate, audit again:", "audit" + regions
}

// largestRoot is the likeliest home for an import.
func (v view) largestRoot() string {
	size := map[string]int{}
	for _, s := range v.States {
		size[s.Root] += s.Resources
	}
	return slices.MaxFunc(v.Roots, func(a, b result.Root) int { return size[a.Path] - size[b.Path] }).Path
}
