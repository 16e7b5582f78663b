package tfconfig

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/code/addrs"
)

const remoteStateType = "terraform_remote_state"

// remoteStates returns what a root reads: in a plain plan, or else under each of its variable files.
func (r *Repository) remoteStates(m *module) []RemoteState {
	plain := r.remoteStatesWith(m, r.inputs(m))
	if !slices.ContainsFunc(plain, func(s RemoteState) bool { return s.Unresolved }) {
		return plain
	}
	environments := r.environments(m)
	if len(environments) == 1 {
		return plain
	}
	states := slices.DeleteFunc(slices.Clone(plain), func(s RemoteState) bool { return s.Unresolved })
	for _, e := range environments[1:] {
		for _, state := range r.remoteStatesWith(m, e.variable) {
			if !slices.ContainsFunc(states, func(s RemoteState) bool { s.Target.Source = ""; return reflect.DeepEqual(s, state) }) {
				state.Target.Source = e.source
				states = append(states, state)
			}
		}
	}
	return states
}

func (r *Repository) remoteStatesWith(root *module, variable func(string) cty.Value) (states []RemoteState) {
	// above holds, for each scope in the queue, the directories of the calls that lead to it and its own.
	above := [][]string{{root.dir}}
	for i, queue := 0, []*scope{newScope(root, variable)}; i < len(queue); i++ {
		s := queue[i]
		seen := map[string]bool{}
		for _, b := range s.module.blocks["data"] {
			if len(b.Labels) == 2 && b.Labels[0] == remoteStateType && !seen[b.Labels[1]] {
				seen[b.Labels[1]] = true
				if blocks := s.module.find("data", b.Labels...); !s.switchedOff(blocks) {
					states = append(states, s.remoteState(root.dir, blocks))
				}
			}
		}
		for _, call := range s.module.calls() {
			blocks := s.module.find("module", call)
			dir, ok := r.localDir(s.module.dir, s.module.source(call))
			if ok && len(queue) < maxCalls && !slices.Contains(above[i], dir) && !s.switchedOff(blocks) {
				queue = append(queue, s.enter(r.module(dir), blocks))
				above = append(above, append(slices.Clip(above[i]), dir))
			}
		}
	}
	return states
}

func (s *scope) switchedOff(blocks []block) bool {
	return text(s.eval(argument(blocks, "count"))) == "0"
}

// enter returns the scope of a called module, whose variables are the call's arguments.
func (s *scope) enter(callee *module, call []block) *scope {
	values := map[string]cty.Value{}
	return newScope(callee, func(name string) cty.Value {
		if _, done := values[name]; !done {
			values[name] = callee.valueOf(name)
			if expr := argument(call, name); expr != nil {
				values[name] = callee.typed(name, s.eval(expr))
			}
		}
		return values[name]
	})
}

func (s *scope) remoteState(rootDir string, blocks []block) RemoteState {
	first := blocks[0]
	state := RemoteState{Name: first.Labels[1], File: first.file.Name, Line: first.TypeRange.Start.Line, Backend: text(s.eval(argument(blocks, "backend")))}
	expr := argument(blocks, "config")
	config := s.eval(expr)
	written := map[string]hclsyntax.Expression{}
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			written[text(constant(item.KeyExpr))] = item.ValueExpr
		}
	}
	for _, b := range first.Body.Blocks {
		if b.Type == "config" && expr == nil && b.Body != nil { // Terraform 0.11
			config = s.object(b.Body)
			for name, attribute := range b.Body.Attributes {
				written[name] = attribute.Expr
			}
		}
	}
	workspace := s.eval(cmp.Or(argument(blocks, "workspace"), argument(blocks, "environment")))
	if workspace.IsKnown() {
		state.Workspace = cmp.Or(text(workspace), "default")
	}
	state.Unresolved = true
	if kind := config.Type(); !config.IsKnown() || config.IsNull() || !kind.IsObjectType() && !kind.IsMapType() || first.file.BrokenWithin(first.Range()) {
		return state
	}
	values := settingsOf(config)
	switch state.Backend {
	case "s3":
		if values.s3Fault().IsZero() {
			state.Target.S3, state.Unresolved = values.s3(), state.Workspace == ""
		} else if bucket := written["bucket"]; values.firstUnknown("bucket") != "" && bucket != nil && !first.file.Broken() {
			state.Key, state.BucketFrom = cmp.Or(values.text("key"), s.keyEnding(written["key"])), referencesIn(bucket)
		}
	case "local":
		if name := values.text("path"); name != "" && state.Workspace == "default" {
			state.Target.Local, state.Unresolved = &Local{Path: within(rootDir, name)}, false
		}
	}
	return state
}

// keyEnding returns */NAME for a key such as "${var.stack}/NAME", or "".
func (s *scope) keyEnding(expr hclsyntax.Expression) string {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 1 {
		if _, ending, _ := strings.Cut(text(s.eval(template.Parts[len(template.Parts)-1])), "/"); ending != "" {
			return "*/" + ending
		}
	}
	return ""
}

func referencesIn(expr hclsyntax.Expression) string {
	var names []string
	for _, traversal := range expr.Variables() {
		names = append(names, strings.Join(addrs.Names(traversal), "."))
	}
	return strings.Join(names, " and ")
}
