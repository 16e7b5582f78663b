// Package result defines the JSON document that every takeover command prints.
//
// Keys are only ever added. A list that a command does not fill is nil and is
// left out; a list that it fills is printed even when empty. Paths are relative
// to the repository, with forward slashes. No field ever holds a secret.
package result

import "time"

// SchemaVersion is the version of the document's layout.
const SchemaVersion = 1

// Document is the outcome of one run.
type Document struct {
	SchemaVersion int          `json:"schema_version"`
	GeneratedAt   time.Time    `json:"generated_at,omitzero"`
	Scope         Scope        `json:"scope,omitzero"`
	Roots         []Root       `json:"roots,omitzero"`
	States        []State      `json:"states,omitzero"`
	Resources     []Resource   `json:"resources,omitzero"`
	Coverage      *Coverage    `json:"coverage,omitempty"`
	Leads         []Lead       `json:"leads,omitzero"`
	Findings      []Finding    `json:"findings,omitzero"`
	Secrets       []Secret     `json:"secrets,omitzero"`
	Credentials   []Credential `json:"credentials,omitzero"`
	Access        *Access      `json:"access,omitempty"`
	Changes       []Change     `json:"changes,omitzero"`
	Drift         *Drift       `json:"drift,omitempty"`
	Imports       []Import     `json:"imports,omitzero"`
	Pending       []Pending    `json:"pending,omitzero"`
	Backups       []Backup     `json:"backups,omitzero"`
	Types         []Type       `json:"types,omitzero"`
	Policy        *Policy      `json:"policy,omitempty"`
	Policies      *Policies    `json:"policies,omitempty"`
	Progress      *Progress    `json:"progress,omitempty"`
	Modules       []Module     `json:"modules,omitzero"`
	Graph         *Graph       `json:"graph,omitempty"`
	Gaps          []Gap        `json:"gaps"`
	// Baselines is set only in .takeover/baseline.json. It holds those that followed the first, oldest first.
	Baselines []Baseline `json:"baselines,omitempty"`
}

// Scope says what a run looked at. An empty list elsewhere in the document is
// a clean result only if its check here is [Complete].
type Scope struct {
	// Repositories names the directories of a run over several, in the order given.
	Repositories []string `json:"repositories,omitempty"`
	// Directory is the path of a run's one directory from the top of its git checkout; empty if it is the top.
	Directory string `json:"directory,omitempty"`
	// Account is the account of the credentials; empty when AWS was not read, or when several accounts were.
	Account string `json:"account,omitempty"`
	// Accounts are those that were read, in order, if there were several.
	Accounts []string `json:"accounts,omitempty"`
	Regions  []string `json:"regions,omitempty"`
	Offline  bool     `json:"offline,omitempty"`
	// Redacted means that names and free text were replaced with pseudonyms.
	Redacted bool `json:"redacted,omitempty"`
	// Warning must be read before the rest, which it puts in doubt: for
	// example, that the credentials are for another account than the states'.
	Warning string `json:"warning,omitempty"`
	// Filters are the flags that narrowed the run, as they would be typed.
	Filters []string `json:"filters,omitempty"`
	Checks  []Check  `json:"checks,omitempty"`
	// Arguments are those of the run that the commands in a report repeat. An older result has none.
	Arguments []Argument `json:"arguments,omitempty"`
}

// Argument is a flag or a directory that a run was given.
type Argument struct {
	// Flag is empty for a repository's directory. A profile from the environment is given as --profile.
	Flag string `json:"flag,omitempty"`
	// Value ends before a part that may be secret. A file or directory is named from the top of the first repository.
	Value string `json:"value,omitempty"`
	// Typed is that file or directory as it was typed, in the run's own result alone.
	Typed string `json:"-"`
	// Variable names the environment variable from which commands take that part.
	Variable string `json:"variable,omitempty"`
	// Path is set for a file or directory, and names it from the common parent of the repositories.
	Path string `json:"path,omitempty"`
	// Account is set if the argument is for that account alone.
	Account string `json:"account,omitempty"`
	// Roots are those that a --backend-config completed.
	Roots []string `json:"roots,omitempty"`
}

// Check is one part of the survey and how far it got.
type Check struct {
	Name    CheckName `json:"name"`
	Outcome Outcome   `json:"outcome"`
	// Detail is what was read, or why nothing was.
	Detail string `json:"detail,omitempty"`
}

// CheckName names a part of the survey.
type CheckName string

// The parts of the survey.
const (
	CheckRoots       CheckName = "roots"
	CheckStates      CheckName = "states"
	CheckInventory   CheckName = "inventory"
	CheckBackend     CheckName = "backend"
	CheckSecrets     CheckName = "secrets"
	CheckCredentials CheckName = "credentials"
	CheckPolicy      CheckName = "policy"
	CheckDrift       CheckName = "drift"
)

// Outcome says how much of a check ran, not whether what it found is good.
type Outcome string

// The outcomes of a check.
const (
	Complete Outcome = "complete"
	Partial  Outcome = "partial"
	NotRun   Outcome = "not-run"
)

// Gap is something that the run could not read, and how to close it.
type Gap struct {
	ID string `json:"id"`
	// Check is the part of the survey that the gap leaves incomplete.
	Check   CheckName `json:"check,omitempty"`
	Scope   string    `json:"scope"`
	Reason  string    `json:"reason"`
	Fix     string    `json:"fix"`
	Account string    `json:"account,omitempty"`
	Region  string    `json:"region,omitempty"`
	State   string    `json:"state,omitempty"`
	// Accepted is the reason recorded in the config for living with the gap.
	Accepted string `json:"accepted,omitempty"`
	// Repository is the one of [Scope.Repositories] to which the paths are relative.
	Repository string `json:"repository,omitempty"`
	// Identity is set during a run, and is not saved.
	Identity GapIdentity `json:"-"`
}

// GapIdentity is what a gap's ID is made from: its scope and reason, in a form that no rewording changes.
type GapIdentity struct{ Scope, Reason string }

// InAccount returns the gap with its account set.
func (g Gap) InAccount(account string) Gap { g.Account = account; return g }

// InRegion returns the gap with its region set.
func (g Gap) InRegion(region string) Gap { g.Region = region; return g }

// OfState returns the gap with its state set.
func (g Gap) OfState(location string) Gap { g.State = location; return g }

// OfCheck returns the gap with its check set.
func (g Gap) OfCheck(check CheckName) Gap { g.Check = check; return g }
