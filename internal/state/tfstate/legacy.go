package tfstate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/text/phrase"
)

// legacyKey is a resource's key in versions 1 to 3: [data.]TYPE.NAME[.INDEX].
var legacyKey = regexp.MustCompile(`^(data\.)?([^.]+)\.([^.]+)(?:\.(\d+))?$`)

// readLegacy reads versions 1 to 3, which Terraform wrote until 0.11.
func readLegacy(top fields, version int) (*State, error) {
	state, err := readHeader(top, version)
	if err != nil {
		return nil, err
	}
	position := 0
	for module := range top["modules"].Elements() {
		position++
		if problem := state.addLegacyModule(module); !problem.IsZero() {
			return nil, damaged(phrase.New("damage.module-at", "module %d %s", position, problem))
		}
	}
	if position == 0 {
		return nil, damaged(phrase.New("damage.no-modules", "it has no list of modules, not even the root"))
	}
	return state, nil
}

func (s *State) addLegacyModule(value Value) (problem phrase.Phrase) {
	module, unique := fieldsOf(value)
	path := module["path"].Texts()
	resources, distinct := fieldsOf(module["resources"])
	switch {
	case !unique || !distinct:
		return phrase.New("damage.field-twice", "has a field twice")
	case len(path) == 0 || path[0] != "root":
		return phrase.New("damage.no-path", "has no path from the root")
	case !module["resources"].IsObject():
		return phrase.New("damage.no-resource-map", "has no map of resources")
	case module.firstInvalid(Value.IsObject, "outputs") != "":
		return phrase.New("damage.outputs-not-map", "has outputs that are not a map")
	}
	prefix := ""
	for _, call := range path[1:] {
		prefix += "module." + call + "."
	}
	for name, output := range module["outputs"].Fields() {
		// Version 1 has the bare value.
		if s.Version == 1 || !output.IsObject() {
			s.Outputs = append(s.Outputs, Output{Name: prefix + name, Value: output})
		} else {
			s.Outputs = append(s.Outputs, Output{prefix + name, output.Get("value"), output.Get("sensitive").Bool()})
		}
	}
	if len(resources) == 0 {
		return phrase.Phrase{}
	}
	for key, resource := range module["resources"].Fields() {
		if problem := s.addLegacyResource(prefix, key, resource); !problem.IsZero() {
			return phrase.New("damage.resource", "has a resource %s", problem)
		}
	}
	return phrase.Phrase{}
}

func (s *State) addLegacyResource(prefix, key string, value Value) (problem phrase.Phrase) {
	resource, unique := fieldsOf(value)
	parts := legacyKey.FindStringSubmatch(key)
	name := cmp.Or(
		resource.firstInvalid(Value.IsString, "provider"),
		resource.firstInvalid(Value.IsObject, "primary"),
		resource.firstInvalid(Value.IsList, "tainted", "deposed"))
	switch {
	case parts == nil:
		return phrase.New("damage.bad-key", "whose key is not TYPE.NAME")
	case !unique:
		return phrase.New("damage.with-field-twice", "with a field twice")
	case name != "":
		return phrase.New("damage.wrong-type", "whose %s has the wrong type", name)
	case !resource.has("primary", "tainted", "deposed"):
		return phrase.New("damage.no-primary", "with no primary")
	}
	common := Instance{
		Module: strings.TrimSuffix(prefix, "."), Data: parts[1] != "", Type: parts[2], Name: parts[3],
		Provider: legacyProvider(prefix, parts[2], resource["provider"].Text()),
	}
	if parts[4] != "" {
		common.Index = "[" + parts[4] + "]"
	}
	// Version 1 lists tainted objects beside the primary. Without a primary, the first tainted one is used.
	objects := slices.AppendSeq([]Value{resource["primary"]}, resource["tainted"].Elements())
	firstDeposed, current := len(objects), 0
	if objects[0].IsNull() && firstDeposed > 1 {
		current = 1
	}
	for n, object := range slices.AppendSeq(objects, resource["deposed"].Elements()) {
		if object.IsNull() {
			continue
		}
		instance := common
		if problem := instance.fillLegacy(object); !problem.IsZero() {
			return problem
		}
		instance.Tainted = instance.Tainted || n > 0 && n < firstDeposed
		if n != current {
			instance.Deposed = fmt.Sprintf("%08x", n)
		}
		s.Instances = append(s.Instances, instance)
	}
	return phrase.Phrase{}
}

func (i *Instance) fillLegacy(value Value) (problem phrase.Phrase) {
	object, unique := fieldsOf(value)
	if !unique || !object["id"].IsString() || object.firstInvalid(Value.IsObject, "attributes") != "" {
		return phrase.New("damage.bad-object", "with an object that lacks an id or a map of attributes")
	}
	flat, ok := flatMapOf(object["attributes"])
	if !ok {
		return phrase.New("damage.not-flat", "whose attributes are not flat, or nest past the limit")
	}
	// The ID beside the attributes is the one that Terraform used.
	flat["id"] = cmp.Or(object["id"].Text(), flat["id"])
	i.Attributes, i.Tainted = flat.value(), object["tainted"].Bool()
	return phrase.Phrase{}
}

// legacyProvider spells a provider as 0.11 did. Before that a state held only
// "aws.ALIAS" or nothing, and any module could configure its own.
func legacyProvider(prefix, resourceType, provider string) string {
	if strings.HasPrefix(provider, "provider.") || strings.HasPrefix(provider, "module.") {
		return provider
	}
	implied, _, _ := strings.Cut(resourceType, "_")
	return prefix + "provider." + cmp.Or(provider, implied)
}
