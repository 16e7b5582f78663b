package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/awsclient"
	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/check/access"
	"github.com/takeover/takeover/internal/check/backend"
	"github.com/takeover/takeover/internal/check/driftignore"
	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/parallel"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/statestore"
	"github.com/takeover/takeover/pkg/result"
)

// readings is what the readers returned, each source once.
type readings struct {
	Options
	selection cloud.Selection

	repository *tfconfig.Repository
	// narrowed holds the paths of the --root roots.
	narrowed       []string
	config         *config.Config
	configGaps     []result.Gap
	ignores        []*driftignore.File
	session        *awsclient.Session
	noSession      *cloud.Fault
	found          statestore.Found
	stateResources []cloud.StateResource
	estate         *cloud.Listings
	regionGaps     []result.Gap
	backends       backend.Facts
	history        secretscan.History
	worktree       secretscan.Worktree
	versions       []secretscan.Version
	versionGaps    []result.Gap
	keys           access.Keys
	signIns        signIns
	policies       policyReadings
	modules        moduleReadings
	// accounts are those of a run over many, and unlisted says why there may be more.
	accounts []account
	unlisted *cloud.Fault
	// indexed holds each account of an index, which is then read instead of estate.
	indexed []*cloud.Listings
	// graphErr is why the graph that was asked for cannot be drawn.
	graphErr error
	// masker has the secrets that judge found.
	masker *secrets.Masker
	// maskNames masks the weak ones that masker leaves in names. It is nil if there are none.
	maskNames func(string) string

	// configs holds each repository's own config, and committedIn the repository whose history has a path.
	configs     map[string]*config.Config
	committedIn map[string]tfconfig.Tree
	// parents are the configs of the directories above those given.
	parents []parentConfig
}

func (r *readings) read(ctx context.Context) (err error) {
	if err := r.readCode(ctx); err != nil {
		return err
	}
	if r.onlyCode() {
		r.readForMasking(ctx)
		return cmp.Or(r.readModules(ctx), r.readPolicies(ctx))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	parallel.Do(func() {
		if r.wants(result.CheckSecrets) {
			r.readHistories(ctx)
		}
	}, func() {
		if err = r.readAWS(ctx); err != nil {
			cancel()
		}
		r.readWorktree(ctx)
		r.Observer.Progress("Reading git history")
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return r.readPolicies(ctx)
}

func (r *readings) readCode(ctx context.Context) (err error) {
	r.Observer.Progress("Reading Terraform code")
	r.repository, err = tfconfig.Load(ctx, r.Dir, tfconfig.Options{OtherDirs: r.OtherDirs, BackendConfig: r.BackendConfig, Roots: r.Roots})
	if err != nil {
		return err
	}
	for _, dir := range r.Roots {
		root, err := r.repository.FindRoot(dir)
		if err != nil {
			return err
		}
		r.narrowed = append(r.narrowed, root.Path)
	}
	r.readConfigs()
	r.warnOfRootless()
	if err := r.readDriftignore(); err != nil {
		return err
	}
	if r.withoutTerraform() && len(r.OtherDirs) == 0 {
		r.Observer.Warn(fmt.Sprintf("%s holds no Terraform code: %s", r.repository.Dir, noTerraformFix))
	}
	return nil
}

const noTerraformFix = "name the repository's directory, as in \"takeover audit path/to/repo\", or its states with --state"

func (r *readings) withoutTerraform() bool {
	return r.repository.Files == 0 && len(r.States) == 0 && r.PolicyPlan == ""
}

// readAWS reads the states before it lists the account. The other way round,
// a resource that an apply made in between would be called missing.
func (r *readings) readAWS(ctx context.Context) error {
	r.connect(ctx)
	if err := r.enterAccounts(ctx); err != nil {
		return err
	}
	r.Observer.Progress("Reading states")
	r.found = statestore.Read(ctx, r.withRemote(statestore.Options{Repository: r.repository, Session: r.session, NoSession: r.noSession, Locations: r.States}))
	if r.wants(result.CheckInventory) { // The rest of the checkout matters only for what it may own.
		r.found.Gaps, r.found.OtherGaps = slices.Concat(r.found.Gaps, r.repository.Rest.Gaps, r.found.OtherGaps), nil
	}
	r.excuseNewRoots()
	if err := r.checkWorkspaces(); err != nil {
		return err
	}
	r.Observer.Progress("Reading AWS")
	parallel.Do(func() {
		if !r.manyAccounts() {
			r.readAccount(ctx)
		}
	}, func() {
		if r.StateVersions {
			r.readVersions(ctx)
		}
	}, func() {
		if r.wants(result.CheckBackend) || r.Drift {
			r.backends = backend.Read(ctx, backend.Options{
				Repository: r.repository, Found: r.found, Session: r.session, NoSession: r.noSession, Include: r.includes,
				Run: r.commands().Run,
			})
		}
	})
	return nil
}

// readAccount reads all that differs from one account to the next.
func (r *readings) readAccount(ctx context.Context) {
	parallel.Do(func() {
		if r.wants(result.CheckInventory) {
			r.listAccount(ctx)
		}
	}, func() {
		if r.needsKeys() && r.session != nil {
			r.keys = access.Read(ctx, r.session)
		}
	}, func() {
		r.readSignIns(ctx)
	})
}

func (r *readings) connect(ctx context.Context) {
	if r.Offline {
		r.noSession = awsclient.Offline
		return
	}
	// The profile may ask for an MFA code.
	r.Observer.Progress("")
	r.session, r.noSession = awsclient.Connect(ctx, r.signInOptions())
	r.session = r.sharing(r.session)
	// Configured accounts may each have a profile, and need no other credentials.
	if r.noSession != nil && ctx.Err() == nil && !r.ConfiguredAccounts {
		r.Observer.Warn(r.noSession.Error() + ". Going on with what the checkout alone shows.")
	}
}

// sharing keeps two readers from asking IAM the same.
func (r *readings) sharing(session *awsclient.Session) *awsclient.Session {
	if session == nil || !r.wants(result.CheckCredentials) {
		return session
	}
	return session.Sharing(access.SharedOperations...)
}

// likelyRegion picks the partition to sign in to, for a profile that names no region.
func (r *readings) likelyRegion() string {
	if len(r.Regions) > 0 {
		return r.Regions[0]
	}
	for _, root := range r.repository.Roots {
		for _, target := range root.Backend.Targets {
			if target.S3 != nil && target.S3.Endpoint == "" && cloud.IsRegion(target.S3.Region) {
				return target.S3.Region
			}
		}
	}
	return ""
}

func (r *readings) readVersions(ctx context.Context) {
	var versions []statestore.Version
	versions, r.versionGaps = statestore.ReadVersions(ctx, r.found, r.includes)
	for _, version := range versions {
		r.versions = append(r.versions, secretscan.Version(version))
	}
}

func (r *readings) listAccount(ctx context.Context) {
	r.stateResources = catalog.Types().StateResources(r.allStates())
	if r.session == nil {
		return
	}
	if r.Index != nil {
		r.readIndex(ctx)
		return
	}
	r.estate, r.regionGaps = catalog.Scan(ctx, r.session, catalog.Options{
		Regions: r.Regions, Selection: r.selection, StateResources: r.stateResources, Deep: r.Deep,
		Progress: func(done, total int) { r.Observer.Progress(fmt.Sprintf("Listing AWS: %d of %d listings", done, total)) },
	})
}

// includes reports whether --root and --workspace leave a state in the run.
func (r *readings) includes(root, workspace string) bool {
	return root != elsewhere && (len(r.narrowed) == 0 || slices.Contains(r.narrowed, root)) &&
		(len(r.Workspaces) == 0 || slices.Contains(r.Workspaces, workspace))
}

// checkWorkspaces keeps a mistyped --workspace from passing as a clean run.
func (r *readings) checkWorkspaces() error {
	var known []string
	for _, state := range r.found.States {
		if row := state.Row; row.Workspace != "" && (len(r.narrowed) == 0 || slices.Contains(r.narrowed, row.Root)) {
			known = append(known, row.Workspace)
		}
	}
	slices.Sort(known)
	for _, workspace := range r.Workspaces {
		if !slices.Contains(known, workspace) && !r.found.Incomplete {
			return fmt.Errorf("--workspace %q has no state; the workspaces are: %s", workspace, strings.Join(slices.Compact(known), ", "))
		}
	}
	return nil
}
