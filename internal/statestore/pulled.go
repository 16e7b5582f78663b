package statestore

import (
	"context"
	"fmt"

	"github.com/takeover/takeover/internal/cloud"
	"github.com/takeover/takeover/internal/statehttp"
	"github.com/takeover/takeover/internal/tfrun"
)

// pulled is the store of one backend configuration that only Terraform can read.
type pulled struct {
	shelf
	options Options
	// claims all have the same backend block.
	claims []Claim
}

func (p *pulled) read(ctx context.Context) *shelf {
	if refusal := p.refusal(); refusal != nil {
		p.workspace(defaultWorkspace).load(nil, refusal)
		return &p.shelf
	}
	err := tfrun.Pull(ctx, p.options.Terraform, p.claims[0].Target.Other.Code, func(got tfrun.Pulled) {
		if got.Err == nil && len(got.State) == 0 {
			got.Err = statehttp.ErrNoState
		}
		e := p.workspace(got.Workspace)
		if e.load(got.State, got.Err); e.state != nil {
			// Terraform puts its own version in what it pulls.
			e.state.TerraformVersion = ""
		}
	})
	if err != nil {
		p.workspace(defaultWorkspace).load(nil, err)
	}
	return &p.shelf
}

func (p *pulled) refusal() *cloud.Fault {
	claim := p.claims[0]
	switch other := claim.Target.Other; {
	case other.Refusal != "":
		return &cloud.Fault{Reason: other.Refusal + ", so --pull does not use it", Fix: pullByHand(claim.Root)}
	case p.options.Terraform == "":
		fault := &cloud.Fault{Reason: "only Terraform reads the workspaces of " + claim.Root.Backend.Type + " backends", Fix: "pass --pull, which runs terraform init and terraform state pull outside the checkout"}
		if p.options.Offline {
			fault.Fix += ", without --offline"
		}
		return fault
	case p.options.Offline:
		return errOffline
	}
	for _, address := range claim.Target.Other.Addresses {
		if _, refusal := permitted(address, p.options.AllowHosts); refusal != nil {
			return refusal
		}
	}
	return nil
}

// workspace names a state by its root, since any of the backend's settings may be a secret.
func (p *pulled) workspace(name string) *entry {
	first := p.claims[0]
	of := first.Root.Path
	if len(first.Root.Backend.Targets) > 1 {
		of += " with " + first.Target.Source
	}
	e := p.entry(name, "", fmt.Sprintf("%s backend of %s (%s)", first.Root.Backend.Type, of, name))
	for _, claim := range p.claims {
		claim.Workspace = name
		e.claim(claim)
	}
	return e
}
