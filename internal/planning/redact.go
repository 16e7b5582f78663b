package planning

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/tfstate"
)

// Redact masks the survey's secrets, and those among --var and TF_VAR_*, which Terraform's errors may quote.
func (p *Planner) Redact(text string) string { return p.survey.Redact(p.given.Redact(text)) }

// sieve finds secrets, by name or form, in the variables that no file holds.
func (in *Inputs) sieve() *secrets.Sieve {
	var instances []tfstate.Instance
	add := func(assignment string) {
		name, value, _ := strings.Cut(assignment, "=")
		attributes, _ := json.Marshal(map[string]map[string]string{"variables": {name: value}}) // Strings always marshal.
		instances = append(instances, tfstate.Instance{Attributes: tfstate.ValueOf(string(attributes))})
	}
	for _, variable := range os.Environ() {
		if assignment, ok := strings.CutPrefix(variable, "TF_VAR_"); ok {
			add(assignment)
		}
	}
	for _, assignment := range in.Vars {
		add(assignment)
	}
	return secrets.NewSieve(instances)
}
