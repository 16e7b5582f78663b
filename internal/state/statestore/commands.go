package statestore

import (
	"cmp"
	"strings"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

// Commands spells commands that act on a state as the run read it. Their paths start at the top of the root's repository.
type Commands struct {
	Run        shell.Run
	Repository *tfconfig.Repository
	Found      Found
}

// Credentials returns those that read a bucket, or else the run's.
func (c Commands) Credentials(bucket string) shell.Credentials {
	if session := c.Found.Buckets[bucket].Session; session != nil {
		return session.Credentials
	}
	return c.Run.Credentials()
}

// Takeover returns the run narrowed to a root, and to a workspace unless that is empty.
func (c Commands) Takeover(root, workspace string) shell.Run {
	tree, dir, _ := c.Repository.TreeOf(root)
	return c.Run.Within(tree.Name).OnRoot(cmp.Or(dir, "."), c.Repository.Cite(root), workspace)
}

// Top returns the absolute path at which the commands on a root start.
func (c Commands) Top(root string) string {
	tree, _, _ := c.Repository.TreeOf(root)
	return c.Repository.TreeDir(tree)
}

// Terraform returns how Terraform is run on a claim's state.
func (c Commands) Terraform(claim Claim) shell.Root { return c.terraformFrom(claim.Root.Path, claim) }

// terraformFrom starts at the top of the repository that holds the path from.
func (c Commands) terraformFrom(from string, claim Claim) shell.Root {
	tree, _, _ := c.Repository.TreeOf(from)
	root := c.Run.Within(tree.Name).Root(shell.Relative(tree.Path, claim.Root.Path))
	root.Terragrunt, root.Cloud = claim.Root.Terragrunt, claim.Root.Backend.Type == "cloud"
	root.Tofu = strings.Contains(claim.Root.Backend.File, ".tofu")
	if !root.Terragrunt {
		root.Backend = claim.Target.Settings
	}
	// A backend that names its HCP workspace refuses "default".
	if claim.Workspace != defaultWorkspace || !root.Cloud {
		root.Workspace = claim.Workspace
	}
	// Terraform itself signs in with a backend's own profile or role, starting from the run's credentials.
	if s3 := claim.Target.S3; s3 != nil && s3.Profile == "" && s3.RoleARN == "" {
		root.Credentials = c.Credentials(s3.Bucket)
	}
	return root
}

// OnState returns how Terraform is run on the state at a location, from the top of the repository that holds the
// path from. The root of a state that none claims is left for the user to fill in.
func (c Commands) OnState(location, from string) shell.Root {
	claims := c.Found.Details[location].Claims
	if len(claims) == 0 {
		return c.Run.Root("YOUR-ROOT")
	}
	root := c.terraformFrom(cmp.Or(from, claims[0].Root.Path), claims[0])
	for _, stored := range c.Found.States {
		if stored.Row.Location == location && stored.State != nil {
			root.Tofu = root.Tofu || stored.State.UsesTofu()
		}
	}
	return root
}

// OnWorkspace returns how Terraform is run on a root's workspace. An empty one means that of its only state, or
// else the default. Where several backends fit, the user is left to name one.
func (c Commands) OnWorkspace(root *tfconfig.Root, workspace string) shell.Root {
	var claims []Claim
	for _, stored := range c.Found.States {
		for _, claim := range c.Found.Details[stored.Row.Location].Claims {
			fits := claim.Root.Path == root.Path && (workspace == "" || claim.Workspace == workspace)
			if fits && stored.Row.Status == result.StateRead {
				claims = append(claims, claim)
			}
		}
	}
	claim := Claim{Root: root, Workspace: cmp.Or(workspace, defaultWorkspace)}
	switch targets := root.Backend.Targets; {
	case len(claims) == 1:
		claim = claims[0]
	case len(targets) == 1:
		claim.Target = targets[0]
	case len(targets) > 1:
		claim.Target.Settings = []shell.Word{{Variable: "BACKEND_CONFIG"}}
	}
	return c.Terraform(claim)
}
