package tfstate

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/takeover/takeover/internal/textfile"
)

// MaxSize is the largest state that is read.
const MaxSize = 1 << 30

var (
	// ErrEmpty is a file with no content, which Terraform takes as "no state".
	ErrEmpty = errors.New("the file is empty")
	// ErrNotState is well-formed input that is something other than a state.
	ErrNotState = errors.New("not a Terraform state")
)

// Parse reads a state. Its errors never quote the input.
func Parse(data []byte) (*State, error) {
	data = textfile.Decode(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, ErrEmpty
	}
	if !gjson.ValidBytes(data) {
		return nil, errors.New("not valid JSON")
	}
	top := ValueOf(string(data))
	if top.Get("lineage").IsNull() {
		return nil, ErrNotState
	}
	if version := top.Get("version").json.Int(); version != 4 {
		return nil, fmt.Errorf("state version %d is not supported", version)
	}
	state := &State{
		Version: 4, TerraformVersion: top.Get("terraform_version").Text(),
		Lineage: top.Get("lineage").Text(), Serial: top.Get("serial").json.Uint(),
	}
	for name, output := range top.Get("outputs").Fields() {
		state.Outputs = append(state.Outputs, Output{name, output.Get("value"), output.Get("sensitive").Bool()})
	}
	for resource := range top.Get("resources").Elements() {
		for object := range resource.Get("instances").Elements() {
			state.Instances = append(state.Instances, instance(resource, object))
		}
	}
	return state, nil
}

func instance(resource, object Value) Instance {
	i := Instance{
		Module: resource.Get("module").Text(), Data: resource.Get("mode").Text() == "data",
		Type: resource.Get("type").Text(), Name: resource.Get("name").Text(), Provider: resource.Get("provider").Text(),
		Deposed: object.Get("deposed").Text(), Tainted: object.Get("status").Text() == "tainted",
		Attributes: object.Get("attributes"), Identity: object.Get("identity"),
	}
	if key := object.Get("index_key"); key.IsString() {
		i.Index = "[" + strconv.Quote(key.Text()) + "]"
	} else if !key.IsNull() {
		i.Index = "[" + key.Text() + "]"
	}
	for steps := range object.Get("sensitive_attributes").Elements() {
		var path Path
		for step := range steps.Elements() {
			value := step.Get("value")
			if value.IsObject() {
				value = value.Get("value")
			}
			path = append(path, value.Text())
		}
		i.Sensitive = append(i.Sensitive, path)
	}
	return i
}
