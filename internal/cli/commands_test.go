package cli

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/takeover/takeover/internal/cli/demo"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/internal/text/shell/shelltest"
	"github.com/takeover/takeover/pkg/result"
)

// printed runs a command that must succeed, and returns its standard output.
func printed(t *testing.T, transport http.RoundTripper, args ...string) string {
	t.Helper()
	var out, errs bytes.Buffer
	if code := (&app{Streams: Streams{Out: &out, Err: &errs}, transport: transport}).run(t.Context(), args); code != exitRan {
		t.Fatalf("%q: exit %d: %s", args, code, &errs)
	}
	return out.String()
}

// codeLines returns the lines of a Markdown page's code blocks.
func codeLines(page string) (lines []string) {
	for i, block := range strings.Split(page, "```") {
		for line := range strings.Lines(block) {
			if line = strings.TrimSpace(line); i%2 == 1 && line != "" {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func TestEveryFixActsAsTheRunDid(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	estate, err := demo.Create(t.Context(), time.Now())
	if err != nil {
		t.Fatal(err)
	}
	here, bin := t.TempDir(), t.TempDir()
	shelltest.Install(t, bin)
	t.Chdir(here)
	page := printed(t, estate.AWS, "audit", estate.Dir, "--profile", "prod", "--terraform", filepath.Join(bin, "tf15"),
		"--no-write", "--all", "--format", "markdown")
	programs := map[string]bool{}
	for _, line := range codeLines(page) {
		if !strings.Contains(line, "aws ") && !strings.Contains(line, " -chdir=") {
			continue
		}
		calls := shelltest.Paste(t, bin, here, line)
		if len(calls) == 0 {
			t.Errorf("nothing ran: %s", line)
		}
		for _, call := range calls {
			where, rest, _ := strings.Cut(call, ": ")
			program, _, _ := strings.Cut(rest, "|")
			programs[program] = true
			if !strings.HasPrefix(where, "as prod in ") || program != "aws" && !strings.Contains(where, filepath.Base(estate.Dir)) {
				t.Errorf("%s\nran %s", line, call)
			}
		}
	}
	if diff := cmp.Diff(map[string]bool{"aws": true, "tf15": true}, programs); diff != "" {
		t.Error(diff)
	}
}

func TestSuggestedCommandsSeeWhatTheAuditSaw(t *testing.T) {
	top, bin, secret := t.TempDir(), t.TempDir(), rand.Text()
	shelltest.Install(t, bin)
	state := func(lineage string) string {
		return `{"version":4,"serial":1,"lineage":"` + lineage + `","resources":[{"mode":"managed","type":"terraform_data","name":"a",` +
			`"instances":[{"status":"tainted","attributes":{"id":"a"}}]}]}`
	}
	for name, content := range map[string]string{
		"infra/app/main.tf": "terraform {\n  backend \"local\" {}\n}\n", "infra/app/kept/prod.json": state("app"),
		"here/old.tfstate": state("old"), "here/prod.hcl": `path = "kept/prod.json"`,
	} {
		name = filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	here, infra := filepath.Join(top, "here"), filepath.Join(top, "infra")
	t.Chdir(here)
	takeover := func(more ...string) string {
		return printed(t, nil, slices.Concat([]string{
			"audit", infra, "--offline", "--state", "old.tfstate", "--state", "https://ci:" + secret + "@127.0.0.1:1/s",
			"--backend-config", filepath.Join(here, "prod.hcl"), "--backend-config", "password=" + secret,
		}, more)...)
	}
	summary := takeover("--profile", "acme-prod")
	kept, err := os.ReadFile(filepath.Join(infra, "INFRA-STATE.md"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(kept)) {
		if strings.Contains(line, top) {
			t.Errorf("INFRA-STATE.md holds an absolute path: %s", line)
		}
	}
	takeover("--check") // It is up to date whoever signs in.

	saved := filepath.Join(t.TempDir(), "audit.json")
	takeover("--profile", "acme-prod", "--no-write", "--format", "json", "--output", saved)
	document, _ := os.ReadFile(saved)
	if strings.Contains(summary+string(kept)+string(document), secret) {
		t.Error("a secret of a flag was printed")
	}
	roadmap := regexp.MustCompile(`takeover [a-z]+ --[^<]*`)
	direct := roadmap.FindAllString(takeover("--profile", "acme-prod", "--no-write", "--format", "html"), -1)
	if diff := cmp.Diff(direct, roadmap.FindAllString(printed(t, nil, "report", saved, "--format", "html"), -1)); diff != "" || direct == nil {
		t.Errorf("report gives other commands than %q: %s", direct, diff)
	}
	for _, format := range []string{"json", "html", "markdown"} {
		if shared := printed(t, nil, "report", saved, "--redact", "--format", format); strings.Contains(shared, "acme-prod") || strings.Contains(shared, "prod.hcl") {
			t.Errorf("a redacted copy in %s holds the run's arguments", format)
		}
	}

	lines := strings.Split(strings.TrimSpace(summary), "\n")
	first := codeLines(string(kept))[0]
	for dir, command := range map[string]string{here: lines[len(lines)-1], infra: first} {
		if calls := shelltest.Paste(t, bin, dir, command); len(calls) > 0 {
			t.Errorf("%s ran without its secrets: %q", command, calls)
		}
		calls := shelltest.Paste(t, bin, dir, command, "STATE_1=https://127.0.0.1:1/s", "BACKEND_PASSWORD=x")
		if len(calls) != 1 || !strings.HasPrefix(calls[0], "as acme-prod in ") {
			t.Fatalf("%s made %q", command, calls)
		}
		t.Chdir(dir)
		var doc result.Document
		flags := strings.Split(calls[0], "|")[2:]
		if err := json.Unmarshal([]byte(printed(t, nil, slices.Concat([]string{"roots", "--offline", "--format", "json"}, flags)...)), &doc); err != nil {
			t.Fatal(err)
		}
		var read []string
		for _, state := range doc.States {
			if state.Status == result.StateRead {
				read = append(read, state.Lineage)
			}
		}
		if slices.Sort(read); !slices.Equal(read, []string{"app", "old"}) {
			t.Errorf("%s read %q", command, read)
		}
	}
}

func TestAFlagIsCarriedToEveryCommandThatTakesIt(t *testing.T) {
	// These say what to do with the result, or --state stands for them.
	notCarried := strings.Fields("all check drift fail-on format from new-only no-write output parallel redact show-values table")
	root := (&app{}).rootCommand()
	widest, _, _ := root.Find([]string{"audit"})
	widest.Flags().VisitAll(func(given *pflag.Flag) {
		flag := "--" + given.Name
		if !shell.Carries("audit", flag) && !shell.Carries("drift", flag) && flag != "--offline" && !slices.Contains(notCarried, given.Name) {
			t.Errorf("no command repeats %s", flag)
		}
		for _, cmd := range root.Commands() {
			if own := cmd.Flags().Lookup(given.Name); shell.Carries(cmd.Name(), flag) && (own == nil || own.Hidden) {
				t.Errorf("%s would be given %s, which it does not take", cmd.Name(), flag)
			}
		}
	})
}
