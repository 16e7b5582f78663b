package audit

import (
	"fmt"
	"slices"

	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/check/access"
	"github.com/takeover/takeover/internal/check/backend"
	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/sentence"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

func (r *readings) judge() *result.Document {
	doc := &result.Document{SchemaVersion: result.SchemaVersion, Gaps: []result.Gap{}}
	doc.Scope = result.Scope{Offline: r.Offline, Filters: r.filters(), Arguments: r.arguments()}
	doc.Scope.Directory = r.repository.PathInCheckout()
	if r.session != nil {
		doc.Scope.Account = r.session.Account
	}
	r.describeStates(doc)
	r.describeRoots(doc)
	if r.wants(result.CheckBackend) {
		findings, gaps := backend.Judge(r.backends)
		addFindings(doc, findings)
		addGaps(doc, result.CheckBackend, gaps...)
	}
	if r.wants(result.CheckInventory) {
		r.judgeInventory(doc)
	}
	// Judged for every command, since a secret that was copied into a name must not be printed by any.
	found := secretscan.JudgeWithVersions(secretscan.Input{
		States: r.statesToMask(), History: r.history, Worktree: r.worktree, Keys: r.keys,
		Repository: r.repository, Include: r.includes,
	}, r.versions)
	if r.wants(result.CheckSecrets) {
		doc.Secrets = append([]result.Secret{}, found.Secrets...)
		addFindings(doc, found.Findings)
		addFindings(doc, secretscan.Prevent(r.declarations()))
		addGaps(doc, result.CheckSecrets, slices.Concat(found.Gaps, r.versionGaps)...)
	}
	r.judgeKeys(doc)
	r.judgeSignIns(doc)
	r.judgePolicies(doc)
	r.judgeModules(doc)
	if r.wants(result.CheckDrift) {
		doc.Changes, doc.Imports, doc.Types = []result.Change{}, []result.Import{}, catalog.Rows(r.selection)
		addFindings(doc, r.overdueDeferrals())
	}
	doc.Scope.Checks = r.checks(doc)
	r.masker, r.maskNames = found.Masker(), found.MaskNames()
	if r.policies.plan != nil {
		r.masker.AddPlan(r.policies.plan.plan)
	}
	r.drawGraph(doc)
	redact(doc, r.masker.Redact)
	r.locate(doc)
	finish(doc)
	r.acceptGaps(doc)
	r.acceptSecrets(doc)
	return doc
}

func addFindings(doc *result.Document, findings []result.Finding) {
	if doc.Findings == nil {
		doc.Findings = []result.Finding{}
	}
	doc.Findings = append(doc.Findings, findings...)
}

func addGaps(doc *result.Document, check result.CheckName, gaps ...result.Gap) {
	for _, gap := range gaps {
		gap.Check = check
		doc.Gaps = append(doc.Gaps, gap)
	}
}

func (r *readings) includedStates() []result.State {
	states := []result.State{}
	for _, state := range r.found.States {
		if r.includes(state.Row.Root, state.Row.Workspace) {
			states = append(states, state.Row)
		}
	}
	return states
}

func (r *readings) includedRoots() []result.Root {
	roots := []result.Root{}
	for _, root := range r.repository.Roots {
		if b := root.Backend; len(r.narrowed) == 0 || slices.Contains(r.narrowed, root.Path) {
			roots = append(roots, result.Root{Path: root.Path, Backend: result.Backend{Type: b.Type, File: b.File, Line: b.Line, Unresolved: b.Unresolved.String(), Assumptions: phrase.Texts(b.Assumed)}})
		}
	}
	return roots
}

func (r *readings) describeStates(doc *result.Document) {
	if r.wants(result.CheckRoots) {
		doc.Roots, doc.States = r.includedRoots(), r.includedStates()
	}
	addGaps(doc, result.CheckRoots, slices.Concat(r.repository.Gaps, r.configGaps)...)
	switch {
	case r.withoutTerraform():
		addGaps(doc, result.CheckRoots, phrase.Gap(phrase.New("repository", "the repository"), phrase.New("code.none", "it holds no Terraform code"), noTerraformFix))
	case len(r.found.States) == 0 && len(r.found.Gaps) == 0 && !r.onlyCode():
		addGaps(doc, result.CheckStates, phrase.Gap(phrase.New("states", "states"), phrase.New("state.none-found", "no root module or state was found"), "name the states with --state"))
	}
	if r.onlyCode() {
		return
	}
	excluded := map[string]bool{}
	for _, state := range r.found.States {
		// Any state may own a resource, so the inventory is blinded by them all.
		excluded[state.Row.Location] = !r.includes(state.Row.Root, state.Row.Workspace) && !r.wants(result.CheckInventory)
	}
	addGaps(doc, result.CheckStates, slices.DeleteFunc(slices.Clone(r.found.Gaps), func(gap result.Gap) bool { return excluded[gap.State] })...)
}

func (r *readings) judgeInventory(doc *result.Document) {
	include, counted := r.chooseStates()
	verdict := match.Compare(match.Input{
		Types: catalog.Types(), Selection: r.selection, StateResources: r.stateResources, Code: r.repository,
		Listings: r.estate, NoSession: r.noSession, StatesUnread: r.ownersUnread(), Manual: r.manualReasons(), AccountMeant: r.someAccounts(),
		Include: include, Elsewhere: counted,
		Terraform: r.commands().OnState,
	})
	doc.Resources, doc.Coverage = verdict.Resources, &verdict.Coverage
	r.applyDriftignore(doc)
	if r.estate != nil {
		doc.Scope.Account, doc.Scope.Regions, doc.Leads = r.estate.Account, r.estate.Regions, verdict.Leads
		sentence.WarnWrongAccount(&doc.Scope, r.estate.Account, verdict.StateAccounts)
	}
	for i := range doc.Findings {
		if f := &doc.Findings[i]; f.Rule == "state.orphan" && len(verdict.Lost[f.Subject]) > 0 {
			f.Message += fmt.Sprintf(" AWS no longer has %s.", words.Some(verdict.Lost[f.Subject], 5))
		}
	}
	addFindings(doc, verdict.Findings)
	addGaps(doc, result.CheckInventory, slices.Concat(r.regionGaps, verdict.Gaps)...)
}

func (r *readings) manualReasons() func(*result.Resource) string {
	blocks := slices.Clone(r.config.Manual)
	for i := range blocks {
		if t := catalog.Types()[blocks[i].Type]; t != nil {
			blocks[i].Type = t.Name
		}
	}
	return config.ManualReasons(blocks)
}

func (r *readings) judgeKeys(doc *result.Document) {
	check, scope := result.CheckSecrets, phrase.New("access-keys", "IAM access keys")
	if r.wants(result.CheckCredentials) {
		check, scope = result.CheckCredentials, phrase.New("identities", "IAM access keys, users and roles")
		doc.Credentials = append([]result.Credential{}, access.Credentials(r.keys, r.allStates())...)
	}
	addGaps(doc, check, r.keys.Gaps...)
	if r.needsKeys() && r.session == nil {
		addGaps(doc, check, r.noSession.Gap(scope))
	}
}
