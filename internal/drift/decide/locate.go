package decide

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

// location is a root and workspace.
type location struct{ root, workspace string }

// read reads the code and the states, and plans nothing.
func (d *run) read(ctx context.Context) (*audit.Survey, error) {
	options := d.Drift.Audit
	options.Checks, options.Drift, options.Observer = []result.CheckName{result.CheckRoots}, false, d.user
	if len(d.Drift.Saved) > 0 && !d.Drift.Trail {
		options.Offline = true
	}
	if slices.Contains(options.States, "-") {
		// The audit that plans reads standard input again, so keep a copy.
		state, err := textfile.ReadAll(options.Stdin, 0, tfstate.MaxSize)
		if err != nil {
			return nil, fmt.Errorf("--state -: %w", err)
		}
		options.Stdin, d.Drift.Audit.Stdin = bytes.NewReader(state), bytes.NewReader(state)
	}
	found, err := audit.Run(ctx, options)
	if err == nil {
		d.recorder.Repository, d.recorder.Masker = found.Repository, found.Masker
		d.recorder.Run = found.Commands().Run.Typed()
	}
	return found, err
}

// locations returns where a state holds the address, or the code declares it.
func (d *run) locations(found *audit.Survey) (locations []location) {
	resource, chosen := addrs.WithoutKeys(d.Address), &d.Drift.Audit
	declares := func(r tfconfig.Declaration) bool { return r.Address == resource }
	isInstance := func(i tfstate.Instance) bool { return i.Address() == d.Address }
	for _, root := range found.Roots() {
		declared, hasState := slices.ContainsFunc(found.Repository.Declarations(root), declares), false
		for _, stored := range found.Included {
			row := stored.Row
			if row.Root != root.Path || row.Status == result.StateStale || row.Status == result.StateAbsent {
				continue
			}
			hasState = true
			if declared || (stored.State != nil && slices.ContainsFunc(stored.State.Instances, isInstance)) {
				locations = append(locations, location{root.Path, cmp.Or(row.Workspace, "default")})
			}
		}
		if declared && !hasState && (len(chosen.Workspaces) == 0 || len(chosen.Roots) > 0) {
			locations = append(locations, location{root.Path, cmp.Or(cmp.Or(chosen.Workspaces...), "default")})
		}
	}
	return slices.Compact(locations)
}

func (d *run) ambiguous(locations []location) error {
	var lines []string
	for _, h := range locations {
		lines = append(lines, "  "+shell.Command("--root", h.root, "--workspace", cmp.Or(h.workspace, "default")))
	}
	return fmt.Errorf("%s is in more than one root or workspace. Add one of:\n%s",
		d.recorder.Masker.Redact(d.Address), d.recorder.Masker.Redact(strings.Join(lines, "\n")))
}

// narrow limits the plan to the root and workspace that have the address.
func (d *run) narrow(ctx context.Context) error {
	found, err := d.read(ctx)
	if err != nil {
		return err
	}
	switch locations := d.locations(found); {
	case len(locations) > 1:
		return d.ambiguous(locations)
	case len(locations) == 1:
		d.Drift.Audit.Roots, d.Drift.Audit.Workspaces = []string{locations[0].root}, []string{locations[0].workspace}
	// A remote module's code is not read, so only a plan knows what it would create.
	case len(found.Roots()) == 1 && (strings.HasPrefix(d.Address, "module.") || found.StatesUnread):
	default:
		return fmt.Errorf("no state or code that was read has %s: copy the address from takeover drift, with its --root",
			d.recorder.Masker.Redact(d.Address))
	}
	return nil
}

// withoutPlan records manual and clear, which need no plan.
func (d *run) withoutPlan(ctx context.Context) (*audit.Survey, error) {
	found, err := d.read(ctx)
	if err != nil {
		return nil, err
	}
	if len(d.Drift.Audit.Regions) > 1 {
		return nil, fmt.Errorf("a manual resource has one --region, or none for any, not %d", len(d.Drift.Audit.Regions))
	}
	manual, isResource := decision.ParseManual(d.Address, d.Literal)
	manual.Region, manual.Reason = cmp.Or(d.Drift.Audit.Regions...), d.Choice.Reason
	if d.Choice.Choice == Clear {
		return found, d.clear(found, manual)
	}
	switch locations := d.locations(found); {
	case len(locations) > 1:
		return nil, d.ambiguous(locations)
	case len(locations) == 1:
		return found, d.recorder.Release(locations[0].root, locations[0].workspace, d.Address, d.Choice.Reason)
	case !isResource:
		return nil, fmt.Errorf("no state or code that was read has %s. "+
			"Name a resource that Terraform does not manage as TYPE:ID, as in aws_iam_role:break-glass",
			d.recorder.Masker.Redact(d.Address))
	}
	return found, d.recorder.Exclude(manual)
}

func (d *run) clear(found *audit.Survey, manual config.Manual) error {
	workspaces := d.Drift.Audit.Workspaces
	var records []config.Decision
	var locations []location
	for _, record := range d.config.Decisions {
		isItsRoot := func(root *tfconfig.Root) bool { return root.Path == record.Root }
		inRoot := len(d.Drift.Audit.Roots) == 0 || slices.ContainsFunc(found.Roots(), isItsRoot)
		inWorkspace := len(workspaces) == 0 || record.Workspace == "" || slices.Contains(workspaces, record.Workspace)
		if record.Address == d.Address && inRoot && inWorkspace {
			records, locations = append(records, record), append(locations, location{record.Root, record.Workspace})
		}
	}
	// A workspace's own record goes before one for every workspace.
	if len(records) == 2 && records[0].Root == records[1].Root && len(workspaces) == 1 {
		records = slices.DeleteFunc(records, func(record config.Decision) bool { return record.Workspace == "" })
	}
	switch {
	case len(records) > 1:
		return d.ambiguous(locations)
	case len(records) == 1:
		return d.recorder.Clear(records[0])
	}
	for _, recorded := range d.config.Manual {
		if recorded.Type == manual.Type && recorded.ID == manual.ID && recorded.Region == manual.Region {
			if err := config.Remove(found.Home(), recorded); err != nil {
				return err
			}
			d.recorder.Say(d.recorder.Masker.Redact(fmt.Sprintf("Removed from %s: manual, for %s.", config.Path, d.Address)))
			return nil
		}
	}
	return fmt.Errorf("%s has no record of %s for that root, workspace or region", config.Path, d.recorder.Masker.Redact(d.Address))
}
