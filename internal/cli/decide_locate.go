package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/internal/text/textfile"
	"github.com/takeover/takeover/pkg/result"
)

// home is a root and workspace.
type home struct{ root, workspace string }

// look reads the code and the states, and plans nothing.
func (d *deciding) look() (*audit.Survey, error) {
	options := d.Options
	options.Dir, options.Checks, options.Drift = d.dir, []result.CheckName{result.CheckRoots}, false
	options.Observer, options.Transport = d.app.status, d.app.transport
	options.Offline = options.Offline || len(d.plans) > 0 && !d.trail
	if slices.Contains(d.States, "-") {
		// The plan's survey reads it again.
		state, err := textfile.ReadAll(d.app.In, 0, tfstate.MaxSize)
		if err != nil {
			return nil, fmt.Errorf("--state -: %w", err)
		}
		options.Stdin, d.app.In = bytes.NewReader(state), bytes.NewReader(state)
	}
	found, err := audit.Run(d.cmd.Context(), options)
	if err == nil {
		d.desk.Repository, d.desk.Masker = found.Repository, found.Masker
		d.desk.Run = found.Commands().Run.Typed()
	}
	return found, err
}

// homes returns where a state holds the address, or the code declares it.
func (d *deciding) homes(found *audit.Survey) (homes []home) {
	block := tfstate.WithoutKeys(d.address)
	for _, root := range found.Roots() {
		declared := slices.ContainsFunc(found.Repository.Declarations(root), func(r tfconfig.Declaration) bool { return r.Address == block })
		located := false
		for _, stored := range found.Included {
			if row := stored.Row; row.Root == root.Path && row.Status != result.StateStale && row.Status != result.StateAbsent {
				located = true
				if declared || stored.State != nil && slices.ContainsFunc(stored.State.Instances, func(i tfstate.Instance) bool { return i.Address() == d.address }) {
					homes = append(homes, home{root.Path, cmp.Or(row.Workspace, "default")})
				}
			}
		}
		if declared && !located && (len(d.Workspaces) == 0 || len(d.Roots) > 0) {
			homes = append(homes, home{root.Path, cmp.Or(append(slices.Clone(d.Workspaces), "default")...)})
		}
	}
	return slices.Compact(homes)
}

func (d *deciding) ambiguous(homes []home) error {
	var lines []string
	for _, h := range homes {
		lines = append(lines, "  "+shell.Command("--root", h.root, "--workspace", cmp.Or(h.workspace, "default")))
	}
	return fmt.Errorf("%s is in more than one root or workspace. Add one of:\n%s", d.desk.Masker.Redact(d.address), d.desk.Masker.Redact(strings.Join(lines, "\n")))
}

// narrow keeps the plan to the root and workspace that have the address.
func (d *deciding) narrow() error {
	found, err := d.look()
	if err != nil {
		return err
	}
	switch homes := d.homes(found); {
	case len(homes) > 1:
		return d.ambiguous(homes)
	case len(homes) == 1:
		d.Roots, d.Workspaces = []string{homes[0].root}, []string{homes[0].workspace}
	// A remote module's code is not read, so only a plan knows what it would create.
	case len(found.Roots()) != 1 || !strings.HasPrefix(d.address, "module.") && !found.StatesUnread:
		return fmt.Errorf("no state or code that was read has %s: copy the address from takeover drift, with its --root", d.desk.Masker.Redact(d.address))
	}
	return nil
}

// withoutPlan takes the choices that need none.
func (d *deciding) withoutPlan() (*audit.Survey, error) {
	found, err := d.look()
	if err != nil {
		return nil, err
	}
	if len(d.Regions) > 1 {
		return nil, fmt.Errorf("a manual resource has one --region, or none for any, not %d", len(d.Regions))
	}
	manual, isResource := decision.ParseManual(d.address, d.literal)
	manual.Region, manual.Reason = cmp.Or(d.Regions...), d.choice.Reason
	if d.choice.Choice == choiceClear {
		return found, d.clear(found, manual)
	}
	switch homes := d.homes(found); {
	case len(homes) > 1:
		return nil, d.ambiguous(homes)
	case len(homes) == 1:
		return found, d.desk.Release(homes[0].root, homes[0].workspace, d.address, d.choice.Reason)
	case !isResource:
		return nil, fmt.Errorf("no state or code that was read has %s. Name a resource that Terraform does not manage as TYPE:ID, as in aws_iam_role:break-glass", d.desk.Masker.Redact(d.address))
	}
	return found, d.desk.Exclude(manual)
}

func (d *deciding) clear(found *audit.Survey, manual config.Manual) error {
	var records []config.Decision
	var homes []home
	for _, record := range d.desk.Config.Decisions {
		inRoot := len(d.Roots) == 0 || slices.ContainsFunc(found.Roots(), func(root *tfconfig.Root) bool { return root.Path == record.Root })
		if record.Address == d.address && inRoot && (len(d.Workspaces) == 0 || record.Workspace == "" || slices.Contains(d.Workspaces, record.Workspace)) {
			records, homes = append(records, record), append(homes, home{record.Root, record.Workspace})
		}
	}
	// A workspace's own record goes before one for every workspace.
	if len(records) == 2 && records[0].Root == records[1].Root && len(d.Workspaces) == 1 {
		records = slices.DeleteFunc(records, func(record config.Decision) bool { return record.Workspace == "" })
	}
	switch {
	case len(records) > 1:
		return d.ambiguous(homes)
	case len(records) == 1:
		return d.desk.Clear(records[0])
	}
	for _, recorded := range d.desk.Config.Manual {
		if recorded.Type == manual.Type && recorded.ID == manual.ID && recorded.Region == manual.Region {
			if err := config.Remove(found.Home(), recorded); err != nil {
				return err
			}
			d.desk.Say(d.desk.Masker.Redact(fmt.Sprintf("Removed from %s: manual, for %s.", config.Path, d.address)))
			return nil
		}
	}
	return fmt.Errorf("%s has no record of %s for that root, workspace or region", config.Path, d.desk.Masker.Redact(d.address))
}
