// Package source finds the IAM policies in Terraform code, and where each is attached.
package source

import (
	"context"

	"github.com/takeover/takeover/internal/policy"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/pkg/result"
)

// Read returns each policy in each of its uses.
func Read(context.Context, *tfconfig.Repository) ([]policy.Policy, []result.Gap) {
	return nil, []result.Gap{{Scope: "policies", Reason: "this version does not read them from code", Fix: "give a plan with --plan"}}
}
