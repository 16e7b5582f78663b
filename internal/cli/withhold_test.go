package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/takeover/takeover/internal/report/handover"
	"github.com/takeover/takeover/internal/secrets/secrettest"
)

// handEdit is a repository with one resource, and a saved plan in which AWS differs from its code.
type handEdit struct {
	t         *testing.T
	dir, plan string
}

func newHandEdit(t *testing.T, code string) handEdit {
	h := handEdit{t: t, dir: t.TempDir(), plan: filepath.Join(t.TempDir(), "plan.json")}
	h.write("main.tf", "terraform {\n  backend \"local\" {}\n}\n"+code)
	h.write("terraform.tfstate", `{"version":4,"serial":1,"lineage":"a","resources":[]}`)
	return h
}

func (h handEdit) write(name, text string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(h.dir, name)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

func (h handEdit) read(name string) string {
	data, err := os.ReadFile(filepath.Join(h.dir, name))
	if err != nil {
		h.t.Fatal(err)
	}
	return string(data)
}

// edit plans that aws_lambda_function.f has cloud in AWS, and code in the code.
func (h handEdit) edit(code, cloud string) {
	change := `[{"address":"aws_lambda_function.f","mode":"managed","type":"aws_lambda_function","name":"f",` +
		`"change":{"actions":["update"],"before":%s,"after":%s}}]`
	h.write(h.plan, fmt.Sprintf(`{"format_version":"1.2","resource_changes":`+change+`,"resource_drift":`+change+"}", cloud, code, code, cloud))
}

// run returns both streams of a command that must exit with want.
func (h handEdit) run(want int, arguments ...string) string {
	h.t.Helper()
	if arguments[0] == "drift" || arguments[0] == "decide" || slices.Contains(arguments, "--drift") {
		arguments = append(arguments, "--plan", h.plan)
	}
	var out bytes.Buffer
	arguments = append(arguments, "--offline", h.dir)
	if got := Run(h.t.Context(), arguments, Streams{In: strings.NewReader(""), Out: &out, Err: &out}); got != want {
		h.t.Fatalf("%q exits %d, not %d:\n%s", arguments, got, want, &out)
	}
	return out.String()
}

// written returns the files that commands have added.
func (h handEdit) written() (all string) {
	_ = fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && name != "main.tf" {
			all += h.read(name)
		}
		return nil
	})
	return all
}

func TestNoFreeFormValueReachesAnOutputOrAFile(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "14", "rapid.checks": "12", "rapid.nofailfile": "true"} {
		before := flag.Lookup(name).Value.String()
		t.Cleanup(func() { _ = flag.Set(name, before) })
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		seed := rapid.Uint64().Draw(r, "seed")
		inAWS, inCode := secrettest.New(seed), secrettest.New(seed+1)
		h := newHandEdit(t, fmt.Sprintf(`variable %q {
  description = %q
  default     = { %s = %q, list = [%q] }
}
resource "aws_lambda_function" "f" {
  # %s
  timeout     = 3
  description = %q
  environment {
    variables = { A = "1" }
  }
}
resource "aws_iam_policy" "p" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Deny", Action = "s3:*", Resource = "*",
    # %s
    Condition = { bool = { "aws:SecureTransport" = "false" } } }] })
}
`, inCode.Name(), inCode.Line(), inCode.Name(), inCode.Value(), inCode.Line(), inCode.Line(), inCode.Line(), inCode.Line()))
		attributes := inAWS.Attributes()
		attributes["timeout"] = 9
		cloud, _ := json.Marshal(attributes)
		h.edit(`{"timeout":3,"environment":[{"variables":{"A":"1"}}]}`, string(cloud))

		var said string
		for _, arguments := range [][]string{
			{"drift", "--all"}, {"drift", "--format", "json"}, {"audit", "--drift", "--all", "--format", "html"},
			{"modules", "--format", "markdown"}, {"policy", "--fix"},
			{"decide", "aws_lambda_function.f", "adopt", "--write", "--reason", inAWS.Line()},
			{"decide", "aws_lambda_function.f", "defer", "--write", "--until", "2999-01-01", "--reason", inAWS.Line()},
		} {
			said += h.run(exitRan, arguments...)
		}
		for _, part := range []string{"timeout", "By hand, set environment", `+    Condition = { Bool`, "register (secret)"} {
			if !strings.Contains(said, part) {
				r.Fatalf("nothing says %q in:\n%s", part, said)
			}
		}
		if leak := inAWS.Find(said+h.written()+h.read("main.tf")) + inCode.Find(said+h.written()); leak != "" {
			r.Fatalf("a planted value is in: %s", leak)
		}
	})
}

const oneFunction = "resource \"aws_lambda_function\" \"f\" {\n  user_data = \"\"\n}\n"

func scriptWith(value string) string {
	return "#!/bin/sh\n" + strings.Repeat("echo waiting\n", 20) + "agent register " + value + "\n" + strings.Repeat("echo done\n", 20)
}

func TestAChangeWithinAWithheldTokenIsShown(t *testing.T) {
	h, values := newHandEdit(t, oneFunction), secrettest.New(1)
	encoded := func() string { return base64.StdEncoding.EncodeToString([]byte(scriptWith(values.Value()))) }
	h.edit(fmt.Sprintf(`{"user_data":%q}`, encoded()), fmt.Sprintf(`{"user_data":%q}`, encoded()))
	said := h.run(exitReached, "drift", "--format", "json", "--fail-on", "low")
	if strings.Count(said, "agent register (secret)") != 2 || !strings.Contains(said, `"masked": true`) {
		t.Errorf("got %s", said)
	}
	if said := h.run(exitFailed, "drift", "--show-values"); !strings.Contains(said, "only on a terminal") {
		t.Errorf("got %s", said)
	}
}

func TestAValueBeyondWhatIsShownIsNotAdopted(t *testing.T) {
	h, values := newHandEdit(t, oneFunction), secrettest.New(2)
	variables := map[string]string{"Z": values.Value()}
	for i := range 60 {
		variables[fmt.Sprint("A", i)] = "on"
	}
	cloud, _ := json.Marshal(variables)
	h.edit(`{"environment":[]}`, `{"environment":[{"variables":`+string(cloud)+`}]}`)
	h.run(exitRan, "decide", "aws_lambda_function.f", "adopt", "--write", "--reason", "wanted")
	if leak := values.Find(h.read("main.tf")); leak != "" {
		t.Errorf("main.tf has %s", leak)
	}
}

// The first release showed a value that no rule knew, saved it in the baseline, and put its checksum in a decision.
func TestFilesThatHoldAWithheldValueKeepTheirEffect(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 1))
	script := func() string { return fmt.Sprintf("agent register %016x%016x", random.Uint64(), random.Uint64()) }
	h, first, second := newHandEdit(t, oneFunction), script(), script()
	setInAWS := func(text string) { h.edit(`{"user_data":""}`, fmt.Sprintf(`{"user_data":%q}`, text)) }
	setInAWS(first)
	h.run(exitRan, "audit", "--drift")
	for _, name := range []string{handover.DriftBaseline, handover.Report} {
		h.write(name, strings.ReplaceAll(h.read(name), "agent register (secret)", first))
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", "user_data", `""`, `"`+first+`"`))
	h.write(".takeover/config.hcl", fmt.Sprintf("decision \".\" \"aws_lambda_function.f\" {\n  choice = \"revert\"\n  reason = \"unwanted\"\n"+
		"  attributes = [\"user_data\"]\n  values = [\"%x\"]\n}\n", sum[:4]))
	check := func(isNew, decided bool) {
		t.Helper()
		said := h.run(exitRan, "drift", "--format", "json")
		if strings.Contains(said, `"new": true`) != isNew || strings.Contains(said, "unwanted") != decided || strings.Contains(said, first) {
			t.Errorf("want new %t and decided %t in %s", isNew, decided, said)
		}
	}
	check(false, true)
	setInAWS(second)
	check(true, false)
	h.edit(`{}`, `{}`)
	if said := h.run(exitRan, "drift", "--format", "json"); strings.Contains(said, first) {
		t.Errorf("the baseline's value is in %s", said)
	}
	setInAWS(first)
	h.run(exitRan, "audit") // It keeps the report's plan.
	if strings.Contains(h.written(), first) || !strings.Contains(h.read(handover.Report), "agent register (secret)") {
		t.Errorf("the value is not masked in %s", h.written())
	}
	check(false, true)
}
