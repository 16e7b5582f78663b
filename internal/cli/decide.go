package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/code/config"
	"github.com/takeover/takeover/internal/drift/decision"
	"github.com/takeover/takeover/pkg/report"
	"github.com/takeover/takeover/pkg/result"
)

const (
	choiceClear = "clear"
	batches     = 4

	decideForms = `  takeover decide ADDRESS adopt|revert --reason WHY [--write]
  takeover decide ADDRESS defer --reason WHY --until 2027-01-31 [--write]
  takeover decide ADDRESS|TYPE:ID manual --reason WHY      * in TYPE or ID is a wildcard
  takeover decide ADDRESS|TYPE:ID clear                    remove the record
  takeover decide --batch N [adopt|revert|defer] --reason WHY [--write]
  takeover decide [--write]                                on a terminal, ask about each change`
)

// deciding is one run of decide.
type deciding struct {
	*driftRun
	app *app
	cmd *cobra.Command

	address, dir   string
	choice         result.Decision
	batch          int
	write, literal bool

	desk decision.Desk
}

func (a *app) decideCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decide [ADDRESS CHOICE] [directory]",
		Short: "Record adopt, revert, defer or manual for a change, and make the edit",
		Long: `Records a decision in .takeover/config.hcl, and shows the edit that goes with it.
Only --write changes the code, and nothing is ever applied.

  adopt    change the code to match the cloud
  revert   print the commands that make the cloud match the code
  defer    add ignore_changes until a date
  manual   keep a resource out of Terraform on purpose`,
		Example: decideForms,
	}
	d := &deciding{app: a, cmd: cmd, driftRun: a.driftFlags(cmd)}
	cmd.Use = strings.Replace(cmd.Use, "...", "", 1)
	flags := cmd.Flags()
	flags.StringVar(&d.choice.Reason, "reason", "", "record this `text` as the reason")
	flags.StringVar(&d.choice.Until, "until", "", "end a deferral after this `date`, as in 2027-01-31")
	flags.IntVar(&d.batch, "batch", 0, "decide the changes in the batch of this `number`, as recommended")
	flags.BoolVar(&d.write, "write", false, "make the edit, and not only show it")
	flags.BoolVar(&d.literal, "literal", false, "take a * in a manual resource's ID as itself")
	_ = flags.MarkHidden("fail-on")
	_ = flags.MarkHidden("new-only")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return d.run(args) }
	return cmd
}

func (d *deciding) run(args []string) (err error) {
	d.desk.Today, d.desk.Say = time.Now(), (&status{out: d.app.Out}).say
	if d.Format != report.Table {
		d.desk.Say = d.app.status.say
	}
	if err := d.parse(args); err != nil {
		return err
	}
	if err := d.checkChoice(); err != nil {
		return err
	}
	if err := d.checkShowValues(d.app.Out, d.app.status.out); err != nil {
		return err
	}
	d.desk.ShowValues = d.showValues
	// A config that cannot take the record should not cost a plan.
	if info, err := os.Stat(d.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a directory. The forms are:\n%s", d.dir, decideForms)
	}
	if d.desk.Config, err = config.Open(d.dir); err != nil {
		return err
	}
	var found *audit.Survey
	if d.choice.Choice == config.ChoiceManual || d.choice.Choice == choiceClear {
		found, err = d.withoutPlan()
	} else {
		found, err = d.withPlan()
	}
	if err != nil || d.Format == report.Table && d.file == "" {
		return err
	}
	return d.app.print(d.document(found.Document), &d.output)
}

func (d *deciding) parse(args []string) error {
	isChoice := func(i int) bool {
		return i < len(args) && (slices.Contains(config.Choices, args[i]) || args[i] == choiceClear)
	}
	byBatch := d.cmd.Flags().Changed("batch")
	switch {
	case byBatch && (d.batch < 1 || d.batch > batches):
		return fmt.Errorf("--batch is a number from 1 to %d, as takeover drift prints it", batches)
	case byBatch && isChoice(1):
		return errors.New("--batch stands in for an address: give one or the other")
	case byBatch && isChoice(0):
		d.choice.Choice, args = args[0], args[1:]
	case isChoice(1):
		d.address, d.choice.Choice, args = args[0], args[1], args[2:]
	}
	if len(args) > 1 {
		return fmt.Errorf("decide takes an address, a choice and one directory. The forms are:\n%s", decideForms)
	}
	d.dir = cmp.Or(append(args, ".")...)
	if d.walks() && (d.choice.Choice != "" || !d.onTerminal()) {
		return fmt.Errorf("name a change and a choice, since only a terminal can be asked. The forms are:\n%s", decideForms)
	}
	return nil
}

func (d *deciding) walks() bool { return d.address == "" && d.batch == 0 }

func (d *deciding) onTerminal() bool {
	file, ok := d.app.In.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (d *deciding) checkChoice() (err error) {
	switch choice := d.choice.Choice; {
	case d.failOn != "" || d.newOnly:
		return errors.New("--fail-on and --new-only are for takeover drift")
	case d.batch > 0 && (choice == config.ChoiceManual || choice == choiceClear):
		return fmt.Errorf("no batch is recommended to be %s: name each address", choice)
	case d.literal && choice != config.ChoiceManual && choice != choiceClear:
		return errors.New("--literal is for manual and clear")
	case d.choice.Until != "" && choice != "" && choice != result.RecommendDefer:
		return fmt.Errorf("--until is for defer, not %s", choice)
	case choice == result.RecommendDefer || d.choice.Until != "":
		if err := decision.CheckUntil(d.choice.Until, d.desk.Today); err != nil {
			return fmt.Errorf("--until: %w", err)
		}
	}
	if d.choice.Choice == choiceClear || d.walks() && d.choice.Reason == "" {
		return d.check()
	}
	if d.choice.Reason, err = decision.Reason(d.choice.Reason); err != nil {
		return fmt.Errorf("--reason: %w", err)
	}
	return d.check()
}

// document narrows a run's document to the changes that were decided.
func (d *deciding) document(whole *result.Document) *result.Document {
	type key struct{ root, workspace, address, deposed string }
	decided := map[key]*result.Decision{}
	for i := range d.desk.Decided {
		c := &d.desk.Decided[i]
		decided[key{c.Root, c.Workspace, d.desk.Masker.Redact(c.Address), c.Deposed}] = c.Decision
	}
	doc := &result.Document{SchemaVersion: whole.SchemaVersion, GeneratedAt: whole.GeneratedAt, Scope: whole.Scope, Changes: []result.Change{}, Gaps: whole.Gaps}
	for i := range whole.Changes {
		c := whole.Changes[i]
		if c.Decision = decided[key{c.Root, c.Workspace, c.Address, c.Deposed}]; c.Decision != nil {
			doc.Changes = append(doc.Changes, c)
		}
	}
	return doc
}
