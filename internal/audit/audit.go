// Package audit runs the readers side by side, hands their values to the judges
// and assembles the document.
package audit

import (
	"context"
	"time"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/statestore"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// Survey is the outcome of a run.
type Survey struct {
	Document   *result.Document
	Repository *tfconfig.Repository
	// States are those of every root, whatever narrowed the run.
	States []result.State
	// StatesUnread means that something was not read which may own a resource: a state, code or the config.
	StatesUnread bool
	// Included are the states that --root and --workspace leave, with their content. Nothing in
	// them or in Details is masked: pass what is shown of them through Redact.
	Included []tfstate.Stored
	Details  map[string]statestore.Detail
	Redact   func(string) string
	// Masker has the secrets that Redact masks, and also withholds free-form values.
	Masker *secrets.Masker

	read *readings
	// Listings is what AWS listed, or nil, and StateResources what the states hold. Neither is masked.
	Listings       *cloud.Listings
	StateResources []cloud.StateResource
	// Manual returns the recorded reason for leaving a resource out of Terraform, if any.
	Manual func(*result.Resource) string
}

// Run makes the checks. It fails only for unusable options or a cancelled
// context: whatever it cannot read is a gap in the document.
func Run(ctx context.Context, options Options) (*Survey, error) {
	if options.Dir == "" {
		options.Dir = "."
	}
	if options.Observer == nil {
		options.Observer = silent{}
	}
	defer options.Observer.Progress("")
	selection, err := options.validate()
	if err != nil {
		return nil, err
	}
	r := &readings{Options: options, selection: selection}
	if err := r.read(ctx); err != nil {
		return nil, err
	}
	doc, err := r.conclude(ctx)
	if err != nil {
		return nil, err
	}
	r.nameFromTop(doc.States)
	survey := &Survey{Document: doc, Repository: r.repository, StatesUnread: r.ownersUnread(), read: r}
	if r.graphErr != nil {
		return nil, r.graphErr
	}
	survey.Document.GeneratedAt = time.Now().UTC().Truncate(time.Second)
	survey.Details, survey.Masker, survey.Redact = r.found.Details, r.masker, r.masker.Redact
	withhold(doc, survey.Masker, r.ShowValues)
	survey.Listings, survey.StateResources, survey.Manual = r.estate, r.stateResources, r.manualReasons()
	for _, state := range r.found.States {
		survey.States = append(survey.States, state.Row)
		if r.includes(state.Row.Root, state.Row.Workspace) {
			survey.Included = append(survey.Included, state)
		}
	}
	return survey, ctx.Err()
}
