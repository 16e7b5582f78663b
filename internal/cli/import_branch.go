package cli

import (
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/importer"
	"github.com/takeover/takeover/internal/importer/pullrequest"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

// branching is the options that deliver an import on a branch.
type branching struct {
	name string
	pr   bool
	// branch is set once a repository is known to take it.
	branch *pullrequest.Branch
}

func (b *branching) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&b.name, "branch", "", "commit the files on a new branch of this `name`, and leave the checkout alone")
	cmd.Flags().BoolVar(&b.pr, "pr", false, "push the --branch, and open its pull request with gh")
}

func (b *branching) wanted() bool { return b.name != "" }

// check refuses what it can before the account is listed.
func (b *branching) check(cmd *cobra.Command, dirs []string) error {
	switch {
	case !b.wanted() && cmd.Flags().Changed("branch"):
		return errors.New("--branch needs a name, such as import-network")
	case !b.wanted() && b.pr:
		return errors.New("--pr needs --branch, to name the branch that it pushes")
	case len(dirs) == 0:
		return b.prepare(cmd.Context(), ".")
	case len(dirs) == 1:
		return b.prepare(cmd.Context(), dirs[0])
	}
	return nil
}

// checkRoot does the same once the root is known, which among several repositories says which one it is.
func (b *branching) checkRoot(ctx context.Context, repo *tfconfig.Repository, root *tfconfig.Root) error {
	tree, dir, _ := repo.TreeOf(root.Path)
	if err := b.prepare(ctx, repo.TreeDir(tree)); err != nil || !b.wanted() {
		return err
	}
	// The other files have no names yet, and are checked with the commit.
	if err := b.branch.CheckFilters(ctx, path.Join(dir, "imports.tf")); err != nil {
		return fmt.Errorf("--branch: %w", err)
	}
	return nil
}

func (b *branching) prepare(ctx context.Context, dir string) (err error) {
	if !b.wanted() || b.branch != nil {
		return nil
	}
	if b.branch, err = pullrequest.Prepare(ctx, dir, b.name); err != nil {
		return fmt.Errorf("--branch: %w", err)
	}
	return nil
}

// proposeProof is deliver for --branch.
func (a *app) proposeProof(ctx context.Context, r *importRun, proof *importer.Proof) error {
	t, doc := proof.Target, proofDocument(proof)
	p := pullrequest.Proposal{Files: proof.Files, Script: proof.Script, Warnings: warningsOf(proof), Redact: proof.Redact}
	if t.Gated || t.Workspace != "default" {
		p.Workspace = t.Workspace
	}
	if proof.Outcome != nil {
		p.Plan, p.RootErrors = proof.Outcome.Plan, proof.Outcome.RootErrors
	}
	if err := a.propose(ctx, r, t.Survey, t.Root, doc, p); err != nil {
		return err
	}
	return r.importVerdict(proof, doc)
}

// propose commits p's files, prints doc, and opens the pull request or says how to.
// The paths of p's Files and Script are the survey's, and doc has the imports.
func (a *app) propose(ctx context.Context, r *importRun, found *audit.Survey, root *tfconfig.Root, doc *result.Document, p pullrequest.Proposal) error {
	if err := r.branching.checkRoot(ctx, found.Repository, root); err != nil {
		return err
	}
	var request *pullrequest.Request
	if len(p.Files) > 0 {
		p.Imports, p.Survey = doc.Imports, found.Document
		p.Terraform, p.Takeover = r.terraform(found, root, p.Workspace), backupOf(found, root)
		var err error
		if request, err = r.branching.branch.Commit(ctx, located(p, found.Repository, root)); err != nil {
			return err
		}
	}
	err := a.print(doc, &r.output)
	for _, warning := range p.Warnings {
		a.status.Warn(warning)
	}
	if request == nil {
		a.status.say("\nNothing new to import, so no branch was made.")
		return err
	}
	if len(request.Uncommitted) > 0 {
		a.status.Warn("the branch differs from the working tree that takeover worked on, so plan it before you merge. It lacks the uncommitted changes to " +
			words.Some(request.Uncommitted, 10))
	}
	a.status.say(fmt.Sprintf("\nCommitted %s on the new branch %s; your checkout is as it was.\nThe pull request's text is in %s.",
		words.Count(request.Imports, "import"), r.branching.name, request.TextFile))
	if err != nil {
		return err
	}
	return a.publish(ctx, &r.branching, request)
}

// located gives a proposal its root, and makes its paths relative to the root's own repository.
func located(p pullrequest.Proposal, repo *tfconfig.Repository, root *tfconfig.Root) pullrequest.Proposal {
	home, rest, _ := repo.TreeOf(root.Path)
	p.Root = path.Clean(rest)
	for _, other := range repo.Roots {
		if tree, rest, _ := repo.TreeOf(other.Path); tree == home {
			p.Roots = append(p.Roots, path.Clean(rest))
		}
	}
	files := map[string][]byte{}
	for name, content := range p.Files {
		_, rest, _ := repo.TreeOf(name)
		files[rest] = content
	}
	if p.Files = files; p.Script != "" {
		_, p.Script, _ = repo.TreeOf(p.Script)
	}
	return p
}

func (a *app) publish(ctx context.Context, b *branching, request *pullrequest.Request) error {
	push, create := b.branch.Commands(ctx, request)
	if !b.pr {
		a.status.say(fmt.Sprintf("To open it:\n  %s\n  %s", push, create))
		return nil
	}
	address, pushed, err := b.branch.Open(ctx, request)
	switch {
	case err == nil:
		a.status.say("Opened the pull request. " + address)
		return nil
	case pushed:
		return fmt.Errorf("the branch was pushed, but no pull request was opened: %w. To open it:\n  %s", err, create)
	}
	return fmt.Errorf("the branch is kept, but was not pushed: %w. To open the pull request:\n  %s\n  %s", err, push, create)
}
