package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/state/backup"
	"github.com/takeover/takeover/internal/text/words"
	"github.com/takeover/takeover/pkg/result"
)

func (a *app) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup [directory]",
		Short: "Save every state, and say how to restore it",
		Long: `Saves each state byte for byte in a new, dated directory that only you can read,
with a manifest, checksums and the commands that restore it. The copies hold
the states' secrets in clear.`,
		Example: `  takeover backup
  takeover backup --to /mnt/vault --fail-on low    exit 3 if a state was not read`,
	}
	s := a.surveyCommand(cmd, result.CheckRoots)
	to := cmd.Flags().String("to", "", "make the backup in this `directory` (default: takeover/backups in your data directory)")
	force := cmd.Flags().Bool("force", false, "write into a git work tree that does not ignore the directory")
	_ = cmd.MarkFlagDirname("to")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		repository := "."
		if len(args) > 0 {
			repository = args[0]
		}
		place, err := backup.Choose(repository, *to, time.Now())
		if err == nil && !*force {
			err = place.CheckUntracked(cmd.Context())
		}
		if err != nil {
			return err
		}
		outcome, err := a.survey(cmd, args, s)
		if err != nil {
			return err
		}
		in, doc := backupInput(outcome), outcome.Document
		saved, err := backup.Save(cmd.Context(), place, in)
		if err != nil && !errors.Is(err, backup.ErrNothing) {
			return err
		}
		// With nothing saved, the gaps still say why.
		doc.Roots, doc.Backups = nil, append([]result.Backup{}, saved.Backups...)
		if err := errors.Join(err, a.print(doc, &s.output)); err != nil {
			return err
		}
		a.status.say(fmt.Sprintf("\nSaved %s in %s. The copies hold secrets in clear.", words.Count(len(saved.Backups), "state"), saved.Dir))
		if !in.Complete {
			a.status.Warn("the backup is incomplete: not every state could be found or read. Close the gaps, and run it again.")
		}
		return s.verdict(doc)
	}
	return cmd
}

func backupInput(outcome *audit.Survey) backup.Input {
	doc := outcome.Document
	return backup.Input{
		Repository: outcome.Repository.Dir, States: outcome.Included, Details: outcome.Details, Commands: outcome.Commands(),
		Gaps: doc.Gaps, Time: doc.GeneratedAt, Redact: outcome.Redact,
		Complete: slices.ContainsFunc(doc.Scope.Checks, func(c result.Check) bool {
			return c.Name == result.CheckStates && c.Outcome == result.Complete
		}),
	}
}
