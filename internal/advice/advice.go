// Package advice says what to do about each change of a plan, and in which order. It does no I/O.
package advice

import (
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/tfplan"
	"github.com/takeover/takeover/pkg/result"
)

// Input is the explained plan of one root and workspace.
type Input struct {
	// Entries are changed in place.
	Entries         []drift.Entry
	Plan            *tfplan.Plan
	Root, Workspace string
	// Terraform is how the user runs the program in the root, such as terraform -chdir=envs/prod.
	Terraform []string
	// PlanArguments are those that each of its plans needs, such as -var-file=prod.tfvars.
	PlanArguments []string
	// Takeover are the arguments that make drift or decide look at this root and workspace.
	Takeover []string
	// Backup are the arguments of takeover backup.
	Backup []string
	// Versioned means that the backend keeps earlier states.
	Versioned bool
	// Reviewer returns the team that the configuration names for a type, or "". It may be nil.
	Reviewer func(resourceType string) string
}

// Advise fills in each entry's advice, and returns the batches that have changes.
func Advise(in Input) []result.Batch { return nil }

// Effort estimates the work in a sentence. It is empty without changes.
func Effort(changes []result.Change) string { return "" }

// Order sorts changes in place: by batch, then severity, then root, workspace and address.
func Order(changes []result.Change) {}

// Lasting returns the top-level attributes of a change that a controller keeps changing,
// and that belong in ignore_changes for good.
func Lasting(e *drift.Entry) []string { return nil }
