package secretscan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/phrase"
)

var errDamaged = phrase.New("secret.damaged", "it is cut off or damaged")

func (f *fileSearch) json(data []byte) (tfstate.Value, bool) {
	// Unlike the reader of values, this check bounds the nesting.
	if !json.Valid(data) {
		f.err = errDamaged
		return tfstate.Value{}, false
	}
	return tfstate.ValueOf(string(data)), true
}

// state searches a state that a plan holds.
func (f *fileSearch) state(address string, data []byte) {
	state, err := tfstate.Parse(data)
	switch {
	case err == nil:
		f.add(f.search(address, state)...)
	case !errors.Is(err, tfstate.ErrEmpty) && !errors.Is(err, tfstate.ErrNotState):
		f.err = phrase.New("secret.plan-state", "a state in it cannot be read: %s", cause(err))
	}
}

// shownPlan searches the output of terraform show -json for a plan.
func (f *fileSearch) shownPlan(data []byte) {
	plan, ok := f.json(data)
	if !ok {
		return
	}
	if prior := plan.Get("prior_state"); prior.IsObject() {
		f.state("", []byte(prior.JSON()))
	}
	if planned := plan.Get("planned_values"); planned.IsObject() {
		f.state("", []byte(`{"format_version":"1.0","values":`+planned.JSON()+`}`))
	}
	changes := slices.Collect(plan.Get("resource_changes").Elements())
	for _, resource := range slices.AppendSeq(changes, plan.Get("resource_drift").Elements()) {
		change := resource.Get("change")
		for _, side := range []string{"before", "after"} {
			if values := change.Get(side); values.IsObject() {
				f.state(resource.Get("address").Text(), fmt.Appendf(nil,
					`{"format_version":"1.0","values":{"root_module":{"resources":[`+
						`{"mode":"managed","type":%s,"name":"x","values":%s,"sensitive_values":%s}]}}}`,
					jsonString(resource.Get("type").Text()), values.JSON(), jsonOrNull(change.Get(side+"_sensitive"))))
			}
		}
	}
	for name, change := range plan.Get("output_changes").Fields() {
		for _, side := range []string{"before", "after"} {
			f.add(f.search("", valueState(name, jsonOrNull(change.Get(side)), change.Get(side+"_sensitive").Bool()))...)
		}
	}
	root := plan.At("configuration.root_module")
	for name, variable := range plan.Get("variables").Fields() {
		sensitive := root.Get("variables").Get(name).Get("sensitive").Bool()
		f.add(f.search("var."+name, valueState(name, jsonOrNull(variable.Get("value")), sensitive))...)
	}
	for name, provider := range plan.At("configuration.provider_config").Fields() {
		f.configured("provider."+name, objectState("", constants(provider.Get("expressions"), 0)))
	}
	f.shownModule("", root, 0)
}

func (f *fileSearch) shownModule(prefix string, module tfstate.Value, depth int) {
	if depth > secrets.MaxDepth {
		f.err = errTooDeep
		return
	}
	for resource := range module.Get("resources").Elements() {
		state := objectState(resource.Get("type").Text(), constants(resource.Get("expressions"), 0))
		f.configured(prefix+resource.Get("address").Text(), state)
	}
	for name, variable := range module.Get("variables").Fields() {
		f.configured(prefix+"var."+name, valueState(name, jsonOrNull(variable.Get("default")), variable.Get("sensitive").Bool()))
	}
	for name, call := range module.Get("module_calls").Fields() {
		f.configured(prefix+"module."+name, objectState("", constants(call.Get("expressions"), 0)))
		f.shownModule(prefix+"module."+name+".", call.Get("module"), depth+1)
	}
}

// configured searches a part of a plan's code, where placeholders are common.
func (f *fileSearch) configured(address string, state *tfstate.State) {
	for _, one := range f.search(address, state) {
		one.Unproven = secrets.IsMadeUp(one.Value.Reveal())
		f.add(one)
	}
}

// constants spells a tree of expressions with each one's constant value, or null.
func constants(expressions tfstate.Value, depth int) string {
	var parts []string
	switch value := expressions.Get("constant_value"); {
	case !value.IsNull():
		return value.JSON()
	case depth > secrets.MaxDepth, expressions.Get("references").IsList():
		return "null"
	case expressions.IsList():
		for element := range expressions.Elements() {
			parts = append(parts, constants(element, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for name, field := range expressions.Fields() {
		parts = append(parts, string(jsonString(name))+":"+constants(field, depth+1))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func jsonOrNull(value tfstate.Value) string {
	if value.IsNull() {
		return "null"
	}
	return value.JSON()
}
