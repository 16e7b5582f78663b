package drift

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/tfplan"
	"github.com/takeover/takeover/internal/tfstate"
)

// shortestCopy is the length from which a marked value is looked for in other resources.
const shortestCopy = 6

var marked = tfstate.ValueOf("true")

// vault knows the secrets of a plan.
type vault struct {
	known func(string) string
	sieve *secrets.Sieve
	// copies holds the marked values by their first bytes. Many are no secrets, such as a
	// parameter that holds a subnet's ID, so they are masked in values but not in addresses and commands.
	copies map[string][]string
}

func newVault(in Input, subjects []subject) *vault {
	v := &vault{known: in.Redact, copies: map[string][]string{}}
	var instances []tfstate.Instance
	seen := map[string]bool{}
	add := func(resourceType string, values, mirror value) (texts []string) {
		instance := tfstate.Instance{Type: resourceType, Attributes: values}
		if texts = markedTexts(nil, values, mirror, 0); len(texts) > 0 {
			instance.Sensitive = tfplan.Marked(mirror)
		}
		instances = append(instances, instance)
		for _, text := range texts {
			if len(text) >= shortestCopy && !seen[text] {
				seen[text] = true
				v.copies[text[:shortestCopy]] = append(v.copies[text[:shortestCopy]], text)
			}
		}
		return texts
	}
	for i := range subjects {
		s := &subjects[i]
		var first value
		for _, change := range []*tfplan.Change{s.planned, s.drifted} {
			if change == nil {
				continue
			}
			s.marks = s.marks.with(change.BeforeSensitive, 0).with(change.AfterSensitive, 0)
			for _, side := range [][2]value{{change.Before, change.BeforeSensitive}, {change.After, change.AfterSensitive}} {
				if side[0].IsNull() || side[0].JSON() == first.JSON() && !strings.Contains(side[1].JSON(), "true") {
					continue
				}
				s.instances = append(s.instances, len(instances))
				s.marked = append(s.marked, add(change.Type, side[0], side[1])...)
				if first.IsNull() {
					first = side[0]
				}
			}
		}
	}
	for _, object := range in.Plan.Data {
		add(object.Type, object.Values, object.Sensitive)
	}
	// A sensitive variable or output is a secret whatever its name and form.
	declare := func(name string, held value, sensitive bool) {
		if held.IsNull() {
			return
		}
		add("", tfstate.ValueOf("{"+quote(name)+":"+held.JSON()+"}"), value{})
		if sensitive {
			for _, text := range markedTexts(nil, held, marked, 0) {
				wrapped := tfstate.ValueOf(`{"password":` + quote(text) + "}")
				add("", wrapped, tfstate.ValueOf(`{"password":true}`))
			}
		}
	}
	declared := fields(in.Plan.Configuration.Get("variables"))
	for name, variable := range in.Plan.Variables.Fields() {
		declare(name, variable.Get("value"), declared[name].Get("sensitive").Bool())
	}
	for name, output := range in.Plan.Outputs.Fields() {
		for _, side := range []string{"before", "after"} {
			if held := output.Get(side); held.IsString() && output.Get(side+"_sensitive").Bool() {
				wrapped := tfstate.ValueOf("{" + quote(name) + ":" + held.JSON() + "}")
				add("", wrapped, tfstate.ValueOf("{"+quote(name)+":true}"))
			}
		}
	}
	v.sieve = secrets.NewSieve(instances)
	return v
}

func (v *vault) redact(text string) string {
	if v.known != nil {
		text = v.known(text)
	}
	return v.sieve.Redact(text)
}

// taints reports whether a text from an attribute of a resource may give a secret away.
func (v *vault) taints(s *subject, attribute, text string) bool {
	for _, secret := range s.marked {
		if text == secret || len(secret) >= 4 && strings.Contains(text, secret) {
			return true
		}
	}
	for i := 0; len(v.copies) > 0 && i+shortestCopy <= len(text); i++ {
		if slices.ContainsFunc(v.copies[text[i:i+shortestCopy]], func(secret string) bool { return strings.HasPrefix(text[i:], secret) }) {
			return true
		}
	}
	for _, i := range s.instances {
		if v.sieve.Holds(i, attribute) && v.sieve.Taints(i, attribute, text) {
			return true
		}
	}
	return v.redact(text) != text
}
