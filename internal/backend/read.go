// Package backend checks that state is remote, versioned, encrypted, locked and private.
package backend

import (
	"context"

	"github.com/takeover/takeover/internal/awsclient"
	"github.com/takeover/takeover/internal/cloud"
	"github.com/takeover/takeover/internal/rule"
	"github.com/takeover/takeover/internal/statestore"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/pkg/result"
)

// Operations are the calls that Read may make.
var Operations []awsclient.Operation

// Rules are the rules that Judge applies.
var Rules []rule.Rule

// Options say which backends to read.
type Options struct {
	Repository *tfconfig.Repository
	Found      statestore.Found
	Session    *awsclient.Session
	NoSession  *cloud.Fault
	Include    func(root, workspace string) bool
}

// Facts is all that Judge needs.
type Facts struct{}

// Read gathers the facts.
func Read(_ context.Context, _ Options) Facts { return Facts{} }

// Judge applies the rules.
func Judge(Facts) ([]result.Finding, []result.Gap) {
	return nil, []result.Gap{{Scope: "backends", Reason: "not checked", Fix: "check them by hand"}}
}
