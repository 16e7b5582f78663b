// Package triage plans a survey's roots, and turns the plans into explained and advised changes.
package triage

import (
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/internal/tfplan"
	"github.com/takeover/takeover/pkg/result"
)

// Unit is one root and workspace, and what its plan showed.
type Unit struct {
	// Root is nil for a saved plan whose root is not in the repository.
	Root *tfconfig.Root
	Row  result.Plan
	// Plan is nil if there is none.
	Plan *tfplan.Plan
	drift.Explanation
	// VarFiles are the absolute paths of the variable files that the plan was given.
	VarFiles []string
	// Terraform is how the user runs the program in this root, as in terraform -chdir=envs/prod.
	Terraform []string
}
