package tfrun

import (
	"strings"

	"github.com/takeover/takeover/internal/plan/tfplan"
)

// parseInCheckout parses a plan's JSON with the checkout's paths in place of those below the directory
// tree, which path.cwd and abspath give in a copy. An update that only those paths caused becomes no change.
func parseInCheckout(output, tree string) (*tfplan.Plan, error) {
	plan, err := tfplan.Parse([]byte(output))
	// On Windows a copy's path lacks the checkout's drive.
	if err != nil || !strings.HasPrefix(tree, "/") || !strings.Contains(output, tree) {
		return plan, err
	}
	located, err := tfplan.Parse([]byte(strings.ReplaceAll(output, tree, "")))
	if err != nil {
		return nil, err
	}
	for i := range located.Changes {
		c := &located.Changes[i]
		// Terraform writes an object's keys in order, so equal values have equal text.
		onlyPaths := c.After.JSON() != plan.Changes[i].After.JSON() && c.After.JSON() == c.Before.JSON()
		// A value that is not known yet may be a change of its own.
		if onlyPaths && c.Action == tfplan.Update && len(tfplan.Marked(c.Unknown)) == 0 {
			c.Action = tfplan.NoOp
		}
	}
	return located, nil
}
