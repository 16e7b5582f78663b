package audit

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/aws/index"
	"github.com/takeover/takeover/internal/aws/organization"
	"github.com/takeover/takeover/internal/check/access"
	"github.com/takeover/takeover/internal/check/backend"
	"github.com/takeover/takeover/internal/check/graph"
	"github.com/takeover/takeover/internal/check/match"
	"github.com/takeover/takeover/internal/check/modules"
	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/internal/check/policy/analyzer"
	"github.com/takeover/takeover/internal/check/remotestate"
	"github.com/takeover/takeover/internal/check/rule"
	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/internal/drift/trail"
	"github.com/takeover/takeover/internal/state/statestore"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

// Everything is the checks of a whole audit.
var Everything = []result.CheckName{
	result.CheckRoots, result.CheckInventory, result.CheckBackend, result.CheckSecrets, result.CheckCredentials, result.CheckPolicy, result.CheckDrift,
}

// Options say what to check, and how to reach AWS. Most mirror a flag.
type Options struct {
	Dir string
	// OtherDirs are further repositories, whose states count together with those of Dir.
	OtherDirs []string
	// Checks are those whose results are wanted. Roots and states are read for all of them.
	Checks []result.CheckName

	Regions, Roots, Workspaces []string
	Types, ExcludeTypes        []string
	States, BackendConfig      []string
	Profile, RoleARN           string
	Offline, Deep              bool
	Timeout                    time.Duration

	// OrgRole is the name of the role with which every account of the organization is read.
	OrgRole string
	// ConfiguredAccounts reads the accounts of the config's account blocks instead.
	ConfiguredAccounts bool
	// OnlyAccounts narrows either to these IDs.
	OnlyAccounts []string

	// Index, if set, is listed instead of each service.
	Index *index.Source

	// AllowHosts are those of the hosts named in the repository that may be sent credentials.
	AllowHosts []string
	// Pull reads other backends' states with the program Terraform: by default terraform, else tofu.
	Pull      bool
	Terraform string
	// Stdin is read for the state "-".
	Stdin io.Reader

	// Driftignore is the file to read instead of the repository's .driftignore.
	Driftignore string
	// DriftctlNames gives rows the types and IDs that driftctl's format needs.
	DriftctlNames bool

	// Importing also lists the parts of Types, and expects no state of code that can have made nothing.
	Importing bool
	// Recovering expects the state of the chosen root to be absent.
	Recovering bool

	// StateVersions searches the older versions that buckets keep for secrets too.
	StateVersions bool
	// Drift plans the roots, and asks CloudTrail who made each change.
	Drift     bool
	PlanFlags PlanFlags

	// PolicyPlan is a file with a plan's JSON, whose policies are checked instead of the code's.
	PolicyPlan string
	// Validate also sends the policies to IAM Access Analyzer.
	Validate bool
	// Modules narrows the modules check to these directories.
	Modules []string
	// ShowValues leaves withheld values in the document, which must then go only to a terminal.
	ShowValues bool

	// Graph asks for a map of the estate. A whole audit draws one anyway.
	Graph *graph.Options

	// Transport stands in for the network, as in awsclient.Options.
	Transport http.RoundTripper
	// Observer may be nil.
	Observer Observer
}

// Observer is told how a run goes, from any goroutine.
type Observer interface {
	// Progress names the work in hand; an empty text asks for the terminal to be left alone.
	Progress(text string)
	// Warn is for what should be known before the result.
	Warn(text string)
}

type silent struct{}

func (silent) Progress(string) {}
func (silent) Warn(string)     {}

func (o *Options) wants(check result.CheckName) bool { return slices.Contains(o.Checks, check) }

func (o *Options) needsKeys() bool {
	return o.wants(result.CheckSecrets) || o.wants(result.CheckCredentials)
}

// validate refuses what is wrong whatever the repository holds.
func (o *Options) validate() (cloud.Selection, error) {
	for _, region := range o.Regions {
		if !cloud.IsRegion(region) {
			return cloud.Selection{}, fmt.Errorf("--region %q is not a region's name: write it as in us-east-1,eu-west-1", region)
		}
	}
	if o.RoleARN != "" && !arn.IsARN(o.RoleARN) {
		return cloud.Selection{}, fmt.Errorf("--role-arn %q is not an ARN: write it as in arn:aws:iam::111122223333:role/audit", o.RoleARN)
	}
	if err := cmp.Or(o.validateRemote(), o.validateAccounts(), o.validateIndex(), o.validatePolicy()); err != nil {
		return cloud.Selection{}, err
	}
	for _, location := range o.States {
		if !statestore.IsFrom(location) {
			continue
		}
		if err := statestore.CheckFrom(location); err != nil {
			return cloud.Selection{}, fmt.Errorf("--state: %w", err)
		}
	}
	return o.selectTypes()
}

// operations are the only calls that the run's session will send.
func (o *Options) operations(selection cloud.Selection) []awsclient.Operation {
	var operations []awsclient.Operation
	if !o.onlyCode() {
		operations = slices.Clone(statestore.Operations)
	}
	if o.OrgRole != "" {
		operations = append(operations, organization.Operations...)
	}
	if o.Validate {
		operations = append(operations, analyzer.Operations...)
	}
	if o.wants(result.CheckInventory) {
		operations = append(operations, o.listingOperations(selection)...)
	}
	if o.wants(result.CheckBackend) || o.Drift {
		operations = append(operations, backend.Operations...)
	}
	if o.StateVersions {
		operations = append(operations, statestore.VersionOperations...)
	}
	if o.Drift {
		operations = append(operations, trail.Operations...)
	}
	if o.needsKeys() {
		operations = append(operations, access.Operations...)
	}
	if o.wants(result.CheckCredentials) {
		operations = append(operations, access.AccountOperations...)
	}
	slices.Sort(operations)
	return slices.Compact(operations)
}

// Operations returns every call that a run with these options may make once it has signed in.
func Operations(options Options) ([]awsclient.Operation, error) {
	selection, err := options.validate()
	if err != nil {
		return nil, err
	}
	return options.operations(selection), nil
}

// Rules returns every rule that an audit checks.
func Rules() []rule.Rule {
	return slices.Concat(access.Rules, backend.Rules, decision.Rules, match.Rules, modules.Rules, policy.Rules, analyzer.Rules, remotestate.Rules, secretscan.Rules)
}

// filters spells the flags that narrow the run.
func (o *Options) filters() (filters []string) {
	for _, flag := range []struct {
		name   string
		values []string
	}{{"--root", o.Roots}, {"--workspace", o.Workspaces}, {"--type", o.Types}, {"--exclude-type", o.ExcludeTypes}} {
		for _, value := range flag.values {
			filters = append(filters, shell.Command(flag.name, value))
		}
	}
	return filters
}
