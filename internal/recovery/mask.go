package recovery

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/tfplan"
	"github.com/takeover/takeover/internal/tfrun"
	"github.com/takeover/takeover/internal/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// withSecretsOf adds a plan's secrets to a mask. With the state lost, nothing else has seen them.
func withSecretsOf(plan *tfplan.Plan, mask func(string) string) func(string) string {
	state := &tfstate.State{Version: 4}
	add := func(o tfplan.Object, values, sensitive attributes) {
		state.Instances = append(state.Instances, tfstate.Instance{Type: o.Type, Name: o.Name, Attributes: values, Sensitive: tfplan.Marked(sensitive)})
	}
	for _, change := range plan.Changes {
		add(change.Object, change.After, change.AfterSensitive)
	}
	for _, o := range plan.Prior {
		add(o, o.Values, o.Sensitive)
	}
	for name, variable := range plan.Variables.Fields() {
		sensitive := plan.Configuration.Get("variables").Get(name).Get("sensitive").Bool()
		state.Outputs = append(state.Outputs, tfstate.Output{Name: name, Value: variable.Get("value"), Sensitive: sensitive})
	}
	found := secrets.Judge(secrets.Input{States: []tfstate.Stored{{Row: result.State{Status: result.StateRead}, State: state}}})
	return func(text string) string { return found.Redact(mask(text)) }
}

// quoting is where a summary may repeat a value, which need not be one that the mask knows.
var quoting = regexp.MustCompile(`(?s)"(\\.|[^"\\])*"|\(.*\)|(: |, got |\n).*`)

// describe words an error by its place and the start of its summary. Its detail is never shown.
func (s *search) describe(d tfrun.Diagnostic) string {
	text := strings.TrimSpace(quoting.ReplaceAllString(s.mask(d.Summary), "…"))
	switch {
	case d.File != "" && d.File != blocksFile:
		text = fmt.Sprintf("%s:%d: %s", d.File, d.Line, text)
	case d.Address != "":
		text = d.Address + ": " + text
	}
	return s.mask(text)
}

func (s *search) describeAll(errors []tfrun.Diagnostic) (texts []string) {
	for _, d := range errors {
		texts = append(texts, s.describe(d))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
