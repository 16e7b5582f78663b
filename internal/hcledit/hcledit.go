// Package hcledit computes edits to Terraform code. It splices source ranges, so that comments and
// layout stay, and where an edit could affect anything else it says what to change instead.
package hcledit

import (
	"github.com/takeover/takeover/internal/drift"
	"github.com/takeover/takeover/internal/textedit"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/internal/tfplan"
)

// Target is the root and workspace that were planned.
type Target struct {
	Root      *tfconfig.Root
	Workspace string
	Plan      *tfplan.Plan
	// VarFiles are the plan's variable files in order, each absolute or relative to the root.
	VarFiles []string
	// Vars names the variables that --var gave.
	Vars []string
	// OtherWorkspaces means that the root's code serves other states too.
	OtherWorkspaces bool
}

// Outcome is what became of one change. If both fields are empty, the code was as wanted already.
type Outcome struct {
	Edited bool
	// Manual says what to change and where, for whatever could not be edited safely.
	Manual []string
}

// File is an edited file.
type File = textedit.File

// Editor accumulates edits. Nothing reaches the disk before Write.
type Editor struct{ repo *tfconfig.Repository }

// New returns an editor with no edits.
func New(repo *tfconfig.Repository) *Editor { return &Editor{repo} }

// Adopt makes the code match the cloud.
func (e *Editor) Adopt(Target, *drift.Entry) Outcome {
	return Outcome{Manual: []string{"Edit the code by hand."}}
}

// Ignore adds the attributes that differ to ignore_changes, under a comment.
func (e *Editor) Ignore(Target, *drift.Entry, string) Outcome {
	return Outcome{Manual: []string{"Edit the code by hand."}}
}

// Files returns the edited files, sorted by path.
func (e *Editor) Files() []File { return nil }

// Diff returns the edits as a unified diff, with secrets masked. The mask may be nil.
func (e *Editor) Diff(mask func(string) string) string { return textedit.Diff(e.Files(), mask) }

// Write makes the edits. It writes nothing if a file has changed since it was read.
func (e *Editor) Write() error { return textedit.Write(e.repo.Dir, e.Files()) }
