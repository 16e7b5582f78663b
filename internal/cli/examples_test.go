package cli

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/aws/catalog"
	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/cli/demo"
	"github.com/takeover/takeover/internal/cli/manual"
	"github.com/takeover/takeover/pkg/result"
)

// shownCall is a call of takeover that the docs or a command's help show.
type shownCall struct {
	manual.Call
	source string
}

// synopsis is what a command's help adds to a call: prose after it, alternatives, and brackets around options.
var synopsis = regexp.MustCompile(`(?m)([^\s\]])\]? {2,}.*$|\|[\w:]+|[][]`)

func examples(t *testing.T) (all []shownCall) {
	t.Helper()
	add := func(source, script string) {
		for _, call := range manual.Calls(script) {
			all = append(all, shownCall{call, source})
		}
	}
	for _, page := range manual.Pages(t, "../..") {
		add(page.Path, strings.Join(page.Blocks("sh"), "\n"))
	}
	root := (&app{}).rootCommand()
	for _, cmd := range append(root.Commands(), root) {
		add(cmd.CommandPath()+" --help", strings.ReplaceAll(synopsis.ReplaceAllString(cmd.Example, "$1"), " N ", " 1 "))
	}
	return all
}

// parseExample does what a run does before the command's own work.
func parseExample(args []string) (*cobra.Command, error) {
	root := (&app{}).rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	cmd, rest, err := root.Find(args)
	if err != nil {
		return nil, err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return nil, err
	}
	for _, flag := range []string{"type", "exclude-type"} {
		patterns, _ := cmd.Flags().GetStringSlice(flag)
		for _, pattern := range patterns {
			if !slices.ContainsFunc(catalog.Rows(cloud.Selection{}), func(row result.Type) bool {
				matches, _ := path.Match(pattern, row.Type)
				return matches
			}) {
				return nil, fmt.Errorf("--%s %s matches no type", flag, pattern)
			}
		}
	}
	if err := cmd.ValidateFlagGroups(); err != nil {
		return nil, err
	}
	return cmd, cmd.ValidateArgs(cmd.Flags().Args())
}

func TestExamplesParse(t *testing.T) {
	for _, e := range examples(t) {
		if _, err := parseExample(e.Args); err != nil {
			t.Errorf("%s: %s: %v", e.source, e, err)
		}
	}
	for _, wrong := range []string{"audti", "audit --ofline", "audit --format yaml", "audit --timeout soon", "types --type aws_nothing", "demo ."} {
		if _, err := parseExample(strings.Fields(wrong)); err == nil {
			t.Errorf("%q passed", wrong)
		}
	}
}

func TestTheManualNamesEveryCommand(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range (&app{}).rootCommand().Commands() {
		if !cmd.Hidden && !strings.Contains(string(page), "\n| `"+cmd.Name()) {
			t.Errorf("docs/commands.md has no row for %s", cmd.Name())
		}
	}
}

// standIns are the demo's names for those that the examples make up.
var standIns = map[string]string{"path/to/repo": ".", "envs/prod": "shop", "modules/vpc": "network", "module.network": "network"}

// runsAlone reports whether a parsed example needs no AWS, no Terraform and no second account's result.
func runsAlone(cmd *cobra.Command) bool {
	flags := cmd.Flags()
	switch {
	case slices.ContainsFunc([]string{"plan", "drift", "pull", "validate"}, flags.Changed) && cmd.Name() != "permissions":
		return false
	case cmd.Name() == "report":
		return flags.NArg() == 1 && !strings.Contains(flags.Arg(0), "*")
	}
	return flags.Changed("offline") || slices.Contains([]string{"demo", "modules", "permissions", "policy", "types"}, cmd.Name())
}

func TestExamplesRunOnTheDemo(t *testing.T) {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Cleanup(demo.HideGitConfig())
	all := examples(t)
	estate, err := demo.Create(t.Context(), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(estate.Dir)
	_, saved, _ := runWithInput(t, "", "demo", "--offline", "--format", "json")

	ran := map[string]bool{}
	for _, e := range all {
		for i, word := range e.Args {
			if standIn, ok := standIns[word]; ok {
				e.Args[i] = standIn
			}
		}
		cmd, err := parseExample(e.Args)
		if err != nil || !runsAlone(cmd) || ran[e.String()] {
			continue
		}
		ran[e.String()] = true
		input := ""
		if e.Stdin != "" {
			input = saved
		} else if cmd.Name() == "report" {
			if err := os.WriteFile(cmd.Flags().Arg(0), []byte(saved), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		code, _, stderr := runWithInput(t, input, e.Args...)
		if gated := cmd.Flags().Changed("fail-on") || cmd.Flags().Changed("check"); code == exitFailed || code != exitRan && !gated {
			t.Errorf("%s: %s: exit %d: %s", e.source, e, code, stderr)
		}
	}
	t.Logf("ran %d different examples, of %d in all", len(ran), len(all))
	if !ran["takeover demo"] || !ran["takeover audit . --offline"] {
		t.Errorf("the README's first commands were not among %v", ran)
	}
}
