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
	// copies holds the marked values. Many are no secrets, such as a
	// parameter that holds a subnet's ID, so they are masked in values but not in addresses and commands.
	copies map[string]bool
	// lengths are those of the copies that start with the same bytes.
	lengths map[string][]int
}

func newVault(in Input, subjects []subject) *vault {
	v := &vault{known: in.Redact, copies: map[string]bool{}, lengths: map[string][]int{}}
	var instances []tfstate.Instance
	add := func(resourceType string, values, mirror value) (texts []string) {
		instance := tfstate.Instance{Type: resourceType, Attributes: values}
		if texts = markedTexts(nil, values, mirror, 0); len(texts) > 0 {
			instance.Sensitive = tfplan.Marked(mirror)
		}
		if mirror.Bool() { // the sieve takes marks on attributes only
			for name := range values.Fields() {
				instance.Sensitive = append(instance.Sensitive, tfstate.Path{name})
			}
		}
		instances = append(instances, instance)
		for _, text := range texts {
			v.addCopy(text)
		}
		return texts
	}
	for i := range subjects {
		s := &subjects[i]
		var searched []string
		for _, change := range []*tfplan.Change{s.planned, s.drifted} {
			if change == nil {
				continue
			}
			s.marks = s.marks.with(change.BeforeSensitive, 0).with(change.AfterSensitive, 0)
			for _, side := range [][2]value{{change.Before, change.BeforeSensitive}, {change.After, change.AfterSensitive}} {
				if side[0].IsNull() || slices.Contains(searched, side[0].JSON()) && !strings.Contains(side[1].JSON(), "true") {
					continue
				}
				s.instances = append(s.instances, len(instances))
				s.marked = append(s.marked, add(change.Type, side[0], side[1])...)
				searched = append(searched, side[0].JSON())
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

func (v *vault) addCopy(text string) {
	if len(text) < shortestCopy {
		return
	}
	v.copies[text] = true
	if start := text[:shortestCopy]; !slices.Contains(v.lengths[start], len(text)) {
		v.lengths[start] = append(v.lengths[start], len(text))
	}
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
	for _, i := range s.instances {
		if v.sieve.Holds(i, attribute) && v.sieve.Taints(i, attribute, text) {
			return true
		}
	}
	return v.holdsCopy(text, func(string) bool { return true }) || v.redact(text) != text
}

// holdsCopy reports whether a text holds a marked value of some kind.
func (v *vault) holdsCopy(text string, ofKind func(string) bool) bool {
	for i := 0; len(v.copies) > 0 && i+shortestCopy <= len(text); i++ {
		for _, n := range v.lengths[text[i:i+shortestCopy]] {
			if i+n <= len(text) && v.copies[text[i:i+n]] && ofKind(text[i:i+n]) {
				return true
			}
		}
	}
	return false
}

func isDocument(text string) bool { return text[0] == '{' || text[0] == '[' }
