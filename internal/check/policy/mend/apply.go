package mend

import (
	"strings"

	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/text/console"
	"github.com/takeover/takeover/internal/text/textedit"
	"github.com/takeover/takeover/internal/text/words"
)

// Apply is the workflow of policy --fix: it writes the edits of [Plan], and shows their masked diff.
func Apply(repo *tfconfig.Repository, problems []policy.Problem, masker *secrets.Masker, user console.Console) error {
	edits := Plan(repo, problems)
	for _, refusal := range edits.Refused {
		user.Warn("not fixed: " + masker.Redact(refusal.Error()))
	}
	if edits.Count == 0 {
		user.Say("No edit was made.\n")
		return nil
	}
	if err := textedit.Write(repo.Dir, edits.Files); err != nil {
		return err
	}
	diff := textedit.Diff(edits.Files, masker.Code)
	user.Say(strings.TrimSuffix(diff, "\n"))
	user.Say("\nMade " + words.Count(edits.Count, "edit") + " in " + words.Count(len(edits.Files), "file") + ". What remains:\n")
	return nil
}
