package result

import (
	"encoding/json"
	"time"
)

// Finding is one breach of a rule.
type Finding struct {
	ID       string   `json:"id"`
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Accepted is the reason recorded in the config, which keeps the finding from --fail-on.
	Accepted string `json:"accepted,omitempty"`
	// Subject is the resource address, bucket, root or user concerned.
	Subject string `json:"subject"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	// Fix is a sentence, and after it may come lines of commands or HCL to paste.
	Fix string `json:"fix"`
	// Steps come after Fix, in order and each in its form, where one paste is not enough.
	Steps   []string `json:"steps,omitempty"`
	Account string   `json:"account,omitempty"`
	Region  string   `json:"region,omitempty"`
	State   string   `json:"state,omitempty"`
	// Repository is the one of [Scope.Repositories] to which the paths are relative.
	Repository string `json:"repository,omitempty"`
}

// Change is one thing that an apply would do.
type Change struct {
	Root           string            `json:"root"`
	Workspace      string            `json:"workspace"`
	Address        string            `json:"address"`
	Action         string            `json:"action"`
	Cause          string            `json:"cause"`
	Severity       Severity          `json:"severity,omitempty"`
	Attributes     []AttributeChange `json:"attributes"`
	ReplacePaths   []string          `json:"replace_paths"`
	Stateful       bool              `json:"stateful"`
	Batch          int               `json:"batch"`
	Recommendation string            `json:"recommendation"`
	ChangedBy      *Actor            `json:"changed_by,omitempty"`
}

// AttributeChange is an attribute whose value in the code differs from the cloud's.
type AttributeChange struct {
	Path  string          `json:"path"`
	Code  json.RawMessage `json:"code"`
	Cloud json.RawMessage `json:"cloud"`
}

// Actor is who made a change, and with which call.
type Actor struct {
	User  string    `json:"user"`
	Event string    `json:"event"`
	Time  time.Time `json:"time"`
}
