package planning

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/takeover/takeover/internal/hclfile"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/textfile"
	"github.com/takeover/takeover/internal/tfstate"
)

// Redact masks the survey's secrets, and those among --var, --var-file and TF_VAR_*, which Terraform's errors may quote.
func (p *Planner) Redact(text string) string { return p.survey.Redact(p.given.Redact(text)) }

// sieve finds secrets, by name or form, in the variables that the repository does not hold.
func (in *Inputs) sieve(files ...string) *secrets.Sieve {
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
	for _, path := range files {
		if data, err := textfile.Read(path, hclfile.MaxSize); err == nil {
			instances = append(instances, tfstate.Instance{Attributes: tfstate.ValueOf(`{"variables":` + asJSON(data) + "}")})
		}
	}
	return secrets.NewSieve(instances)
}

// asJSON returns the constants of a variable file.
func asJSON(data []byte) string {
	if json.Valid(data) {
		return string(data)
	}
	values := map[string]ctyjson.SimpleJSONValue{}
	for name, attribute := range hclfile.Parse(data, "").Body.Attributes {
		if value, problems := attribute.Expr.Value(nil); !problems.HasErrors() && value.IsWhollyKnown() {
			values[name] = ctyjson.SimpleJSONValue{Value: value}
		}
	}
	text, _ := json.Marshal(values)
	return cmp.Or(string(text), "null")
}
