package saved

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// The first release saved sentences without kinds and fields. The texts in the migrate files are that release's
// wording, and do not follow today's. No other package may match on a sentence.

// migrate gives an old document the kinds and fields that its sentences were made from. It changes no sentence,
// and no row that has them already.
func migrate(doc *result.Document) {
	// Pseudonyms say nothing, and a redacted copy is never merged or compared.
	if doc.Scope.Redacted {
		return
	}
	migrateScope(&doc.Scope)
	migrateGaps(doc.Gaps)
	for i := range doc.Baselines {
		migrateScope(&doc.Baselines[i].Scope)
		migrateGaps(doc.Baselines[i].Gaps)
	}
	for i := range doc.Resources {
		migrateResource(&doc.Resources[i])
	}
	for i := range doc.Secrets {
		secret := &doc.Secrets[i]
		secret.KeyActive = secret.KeyActive || oldKeyActive.MatchString(secret.Evidence)
	}
}

var (
	oldKeyActive = regexp.MustCompile(`IAM says that [^;]* is active`)
	oldWarning   = regexp.MustCompile(`^The credentials are for account \w+, but the states describe ([\w, ]+)\. Nothing`)
)

func migrateScope(scope *result.Scope) {
	if found := oldWarning.FindStringSubmatch(scope.Warning); found != nil && scope.WarningKind == "" {
		scope.WarningKind, scope.StateAccounts = result.WarningWrongAccount, strings.Split(found[1], ", ")
	}
	for i := range scope.Checks {
		if check := &scope.Checks[i]; check.Kind == "" {
			migrateCheck(check)
		}
	}
}

// oldDetails has each check's counted detail. A group is named for the field that it fills.
var oldDetails = map[result.CheckName]*regexp.Regexp{
	result.CheckRoots: whole(`(?P<roots>\d+) roots? in (?P<files>\d+) files?`),
	result.CheckStates: whole(`(?P<states>\d+) of (?P<known>\d+) known states? read` +
		`(, and (?P<others>\d+) in the rest of the checkout)?`),
	result.CheckInventory: whole(`((?P<types>\d+) types?|the listing of (?P<index>.+)) in (?P<regions>\d+) regions?` +
		`( of (?P<accounts>\d+) accounts?)?(?P<uneven>, not each in every region)?(; (?P<unchecked>\d+) resources? unchecked)?`),
	result.CheckBackend:     whole(`(?P<buckets>\d+) buckets?, (?P<tables>\d+) lock tables?`),
	result.CheckSecrets:     whole(`(?P<states>\d+) states? and (?P<commits>\d+) commits?`),
	result.CheckCredentials: whole(`(?P<users>\d+) users?, (?P<keys>\d+) access keys?, (?P<ci>\d+) CI files?`),
	result.CheckPolicy: whole(`(no policy was found|\d+ documents?: (?P<full>\d+) fully, (?P<partial>\d+) partly, ` +
		`(?P<unchecked>\d+) not at all)(; (?P<validated>\d+) validated by AWS)?`),
	result.CheckModules: whole(`(?P<modules>\d+) modules?, roots included`),
	result.CheckDrift:   whole(`(?P<plans>\d+) whole plans? for (?P<workspaces>\d+) workspaces?`),
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + pattern + `)$`) }

// namedGroups returns a pattern's groups by name, or nil if it does not match.
func namedGroups(pattern *regexp.Regexp, text string) map[string]string {
	if pattern == nil || !pattern.MatchString(text) {
		return nil
	}
	named := map[string]string{}
	for i, group := range pattern.FindStringSubmatch(text) {
		named[pattern.SubexpNames()[i]] = group
	}
	return named
}

// number is 0 for a group that did not match.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func migrateCheck(check *result.Check) {
	found := namedGroups(oldDetails[check.Name], check.Detail)
	switch {
	case found["validated"] != "":
		check.Kind = result.DetailValidated
	case found != nil:
		check.Kind = result.DetailCounted
	case check.Detail == "the code only, not the buckets":
		check.Kind = result.DetailCodeOnly
	case check.Outcome == result.NotRun:
		check.Kind = result.DetailSkipped
	}
	count := func(name string) int { return number(found[name]) }
	check.Index, check.UnevenRegions = found["index"], found["uneven"] != ""
	check.Counts = result.Counts{
		Roots: count("roots"), Files: count("files"),
		States: count("states"), KnownStates: count("known"), OtherStates: count("others"),
		Types: count("types"), Regions: count("regions"), Accounts: count("accounts"), Unchecked: count("unchecked"),
		Buckets: count("buckets"), LockTables: count("tables"), Commits: count("commits"),
		Users: count("users"), AccessKeys: count("keys"), CIFiles: count("ci"),
		Full: count("full"), Partial: count("partial"), Validated: count("validated"),
		Modules: count("modules"), Plans: count("plans"), Workspaces: count("workspaces"),
	}
}

const oldResources = `(?P<resources>\d+) resources?`

// oldGaps has the kinds that takeover acts on. An old gap of any other kind is left without one.
var oldGaps = []struct {
	kind   result.GapKind
	scope  result.ScopeKind
	reason *regexp.Regexp
}{
	{result.GapOtherAccount, "account", whole(`the states hold ` + oldResources + ` there, and the credentials are for account .*`)},
	{result.GapAccountNotRead, "account", whole(`the states hold ` + oldResources + ` there, and no run read that account`)},
	{result.GapNotLookedFor, "account", whole(`the states hold ` + oldResources + ` there that its own run did not look for`)},
	{result.GapOtherRegion, "region", whole(`the states hold ` + oldResources + ` there, and it was not listed`)},
	{result.GapNoAccount, "resource-account", whole(oldResources + ` not found here may be in another account, .*`)},
	{result.GapNoRegion, "resource-region", whole(oldResources + ` not found may be in another region, .*`)},
	{result.GapTableElsewhere, "lock-table", whole(`the table may be in another account`)},
}

var (
	oldPlanScope = whole(`plan of (?P<root>.+?)(, workspace (?P<workspace>.+))?`)
	oldTypeScope = whole(`aws_[^ ,/]+`)
)

func migrateGaps(gaps []result.Gap) {
	for i := range gaps {
		gap := &gaps[i]
		if gap.Identity.Scope != "" {
			continue
		}
		// A gap's identity is that release's wording.
		gap.Identity.Scope = gap.Scope
		for _, old := range oldGaps {
			if found := namedGroups(old.reason, gap.Reason); found != nil {
				gap.Kind, gap.ScopeKind, gap.Resources = old.kind, old.scope, number(found["resources"])
			}
		}
		if found := namedGroups(oldPlanScope, gap.Scope); found != nil && gap.Check == result.CheckDrift {
			gap.Root, gap.Workspace = found["root"], cmp.Or(found["workspace"], "default")
		}
		if gap.Check == result.CheckInventory && oldTypeScope.MatchString(gap.Scope) {
			gap.Type = gap.Scope
		}
	}
}
