package tfstate

import (
	"cmp"
	"regexp"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/text/phrase"
)

var release = regexp.MustCompile(`^\d{1,4}\.\d{1,4}\.\d{1,4}(-[\w.]{1,30})?$`)

// readHeader reads what every version has at its top.
func readHeader(top fields, version int) (*State, error) {
	serial, ok := top["serial"].nonNegativeInt()
	if !ok && top.has("serial") {
		return nil, damaged(phrase.New("damage.serial", "its serial is not a whole number"))
	}
	if name := top.firstInvalid(Value.IsString, "lineage", "terraform_version"); name != "" {
		return nil, damaged(phrase.New("damage.field-not-string", "%s is not a string", name))
	}
	return &State{
		Version: version, Lineage: top["lineage"].Text(), Serial: serial,
		TerraformVersion: release.FindString(top["terraform_version"].Text()),
	}, nil
}

func (s *State) addOutputs(parent fields) error {
	if parent.firstInvalid(Value.IsObject, "outputs") != "" {
		return damaged(phrase.New("damage.outputs", "outputs is not an object"))
	}
	for name, output := range parent["outputs"].Fields() {
		if !output.IsObject() {
			return damaged(phrase.New("damage.output", "output %d is not an object", len(s.Outputs)+1))
		}
		s.Outputs = append(s.Outputs, Output{name, output.Get("value"), output.Get("sensitive").Bool()})
	}
	return nil
}

func readVersion4(top fields) (*State, error) {
	state, err := readHeader(top, 4)
	if err != nil {
		return nil, err
	}
	if !top["resources"].IsList() {
		return nil, damaged(phrase.New("damage.resources", "resources is not a list"))
	}
	if err := state.addOutputs(top); err != nil {
		return nil, err
	}
	position := 0
	for resource := range top["resources"].Elements() {
		position++
		if problem := state.addResource(resource); !problem.IsZero() {
			return nil, damaged(phrase.New("damage.resource-at", "resource %d %s", position, problem))
		}
	}
	return state, nil
}

// readResource reads the fields that name a resource, or says what is wrong with them.
func readResource(value Value) (resource fields, common Instance, problem phrase.Phrase) {
	resource, unique := fieldsOf(value)
	common = Instance{
		Module: resource["module"].Text(), Data: resource["mode"].Text() == "data",
		Type: resource["type"].Text(), Name: resource["name"].Text(), Provider: resource["provider"].Text(),
	}
	switch name := resource.firstInvalid(Value.IsString, "module", "type", "name", "provider"); {
	case !value.IsObject():
		problem = phrase.New("damage.not-object", "is not an object")
	case !unique:
		problem = phrase.New("damage.field-twice", "has a field twice")
	case name != "":
		problem = phrase.New("damage.not-string", "has a %s that is not a string", name)
	case common.Type == "":
		problem = phrase.New("damage.no-type", "has no type")
	case common.Name == "":
		problem = phrase.New("damage.no-name", "has no name")
	case !common.Data && resource["mode"].Text() != "managed":
		problem = phrase.New("damage.bad-mode", "has a mode other than managed or data")
	}
	return resource, common, problem
}

// addResource adds a resource's instances, or says what is wrong with it.
func (s *State) addResource(value Value) (problem phrase.Phrase) {
	resource, common, problem := readResource(value)
	if !problem.IsZero() {
		return problem
	}
	if !resource["instances"].IsList() {
		return phrase.New("damage.no-instances", "has no list of instances")
	}
	for object := range resource["instances"].Elements() {
		instance := common
		if problem := instance.fill(object); !problem.IsZero() {
			return phrase.New("damage.instance", "has an instance %s", problem)
		}
		s.Instances = append(s.Instances, instance)
	}
	return phrase.Phrase{}
}

func (i *Instance) fill(value Value) (problem phrase.Phrase) {
	object, unique := fieldsOf(value)
	name := cmp.Or(
		object.firstInvalid(Value.IsString, "provider", "deposed", "status"),
		object.firstInvalid(Value.IsObject, "attributes", "attributes_flat"),
		object.firstInvalid(Value.IsList, "sensitive_attributes"))
	switch {
	case !value.IsObject():
		return phrase.New("damage.instance-not-object", "that is not an object")
	case !unique:
		return phrase.New("damage.with-field-twice", "with a field twice")
	case name != "":
		return phrase.New("damage.wrong-type", "whose %s has the wrong type", name)
	}
	var ok bool
	i.Index, ok = index(object["index_key"])
	if !ok {
		return phrase.New("damage.bad-index-key", "whose index_key is neither a string nor a whole number")
	}
	i.Provider = cmp.Or(object["provider"].Text(), i.Provider)
	i.Deposed, i.Tainted = object["deposed"].Text(), object["status"].Text() == "tainted"
	i.Attributes, i.Identity = object["attributes"], object["identity"]
	i.Dependencies = object["dependencies"]
	if flat := object["attributes_flat"]; i.Attributes.IsNull() && !flat.IsNull() {
		attributes, ok := flatMapOf(flat)
		if !ok {
			return phrase.New("damage.flat-not-flat", "whose attributes_flat is not flat, or nests past the limit")
		}
		i.Attributes = attributes.value()
	}
	for steps := range object["sensitive_attributes"].Elements() {
		if path := pathOf(steps); len(path) > 0 {
			i.Sensitive = append(i.Sensitive, path)
		}
	}
	return phrase.Phrase{}
}

// index spells a key as Terraform does, which is as an HCL string and not a Go one.
func index(key Value) (string, bool) {
	switch {
	case key.IsNull():
		return "", true
	case key.IsString():
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(key.Text())).Bytes()) + "]", true
	}
	_, ok := key.nonNegativeInt()
	return "[" + key.JSON() + "]", ok
}

func pathOf(steps Value) Path {
	var path Path
	for step := range steps.Elements() {
		value := step.Get("value")
		if value.IsObject() {
			value = value.Get("value")
		}
		path = append(path, value.Text())
	}
	return path
}

// firstInvalid returns the first of the names whose value is neither null nor of the shape.
func (f fields) firstInvalid(is func(Value) bool, names ...string) string {
	for _, name := range names {
		if value := f[name]; !value.IsNull() && !is(value) {
			return name
		}
	}
	return ""
}
