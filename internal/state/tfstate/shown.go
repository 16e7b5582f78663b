package tfstate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/text/phrase"
)

const usePull = "use the output of terraform state pull"

// readShown reads the output of terraform show -json.
func readShown(top fields) (*State, error) {
	values, unique := fieldsOf(top["values"])
	switch {
	case top.has("planned_values", "resource_changes", "prior_state"):
		return nil, notState(phrase.New("state.is-a-plan", "not a Terraform state, but a plan as terraform show -json prints it"), usePull)
	case !values["root_module"].IsObject():
		// So it looks in the wrong directory or workspace too, which is no proof that nothing is managed.
		return nil, notState(phrase.New("state.shown-empty",
			"not a Terraform state, but Terraform's JSON output with no state in it"), usePull)
	case !unique:
		return nil, damaged(phrase.New("damage.own-field-twice", "it has a field twice"))
	case !strings.HasPrefix(top["format_version"].Text(), "0.") && !strings.HasPrefix(top["format_version"].Text(), "1."):
		return nil, &Error{
			Reason: phrase.New("state.shown-newer",
				"the format of this terraform show -json output is newer than 1, the last one supported"), Fix: usePull,
		}
	}
	state := &State{Shown: true, TerraformVersion: release.FindString(top["terraform_version"].Text())}
	if err := state.addOutputs(values); err != nil {
		return nil, err
	}
	if problem := state.addShownModule(values["root_module"]); !problem.IsZero() {
		return nil, damaged(problem)
	}
	return state, nil
}

func (s *State) addShownModule(value Value) (problem phrase.Phrase) {
	module, unique := fieldsOf(value)
	name := cmp.Or(module.firstInvalid(Value.IsList, "resources", "child_modules"), module.firstInvalid(Value.IsString, "address"))
	switch {
	case !value.IsObject():
		return phrase.New("damage.module-not-object", "a module is not an object")
	case !unique:
		return phrase.New("damage.module-field-twice", "a module has a field twice")
	case name != "":
		return phrase.New("damage.module-wrong-type", "a module's %s has the wrong type", name)
	}
	for name, field := range module {
		// Both lists are optional, so a misspelt one would pass as an empty module.
		if name != "resources" && name != "child_modules" && field.IsList() {
			return phrase.New("damage.module-list", "a module has a list other than resources and child_modules")
		}
	}
	for resource := range module["resources"].Elements() {
		if problem := s.addShownResource(module["address"].Text(), resource); !problem.IsZero() {
			return phrase.New("damage.resource-at", "resource %d %s", len(s.Instances)+1, problem)
		}
	}
	for child := range module["child_modules"].Elements() {
		if problem := s.addShownModule(child); !problem.IsZero() {
			return problem
		}
	}
	return phrase.Phrase{}
}

func (s *State) addShownResource(module string, value Value) (problem phrase.Phrase) {
	resource, instance, problem := readResource(value)
	if !problem.IsZero() {
		return problem
	}
	var ok bool
	instance.Index, ok = index(resource["index"])
	if !ok {
		return phrase.New("damage.bad-index", "has an index that is neither a string nor a whole number")
	}
	if resource.firstInvalid(Value.IsObject, "values") != "" {
		return phrase.New("damage.bad-values", "has values that are not an object")
	}
	// The alias is lost. Were instances to share a provider, one could be given
	// another's account or region, be looked for there, and be called missing.
	instance.Provider = fmt.Sprintf("provider[%q].unknown_%d", resource["provider_name"].Text(), len(s.Instances))
	instance.Module, instance.Deposed, instance.Tainted = module, resource["deposed_key"].Text(), resource["tainted"].Bool()
	instance.Attributes, instance.Identity = resource["values"], resource["identity"]
	instance.Sensitive = appendMarks(nil, nil, resource["sensitive_values"])
	s.Instances = append(s.Instances, instance)
	return phrase.Phrase{}
}

// appendMarks adds the path of each true in a tree that mirrors the attributes.
func appendMarks(paths []Path, at Path, marks Value) []Path {
	if len(at) > 0 && marks.Bool() {
		return append(paths, slices.Clone(at))
	}
	for name, field := range marks.Fields() {
		paths = appendMarks(paths, append(at, name), field)
	}
	n := 0
	for element := range marks.Elements() {
		paths = appendMarks(paths, append(at, strconv.Itoa(n)), element)
		n++
	}
	return paths
}
