package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/takeover/takeover/internal/code/addrs"
)

// Modules that call each other twice over grow without end, so both depth and number are limited for each root.
const (
	maxCallDepth = 12
	maxCalls     = 2000
)

// scope is one call of a module.
type scope struct {
	caller *scope
	// values holds the expressions behind each name, such as local.x; those of var.x are the caller's.
	values    map[string][]hclsyntax.Expression
	resources map[string]*item
	calls     map[string]*scope
	resolved  map[string][]*item
}

type codeReader struct {
	*estate
	area          *area
	calls, unseen int
	bodies        []resourceBody
}

type resourceBody struct {
	item  *item
	scope *scope
	body  *hclsyntax.Body
}

// addCode adds a root's blocks, and returns how many of its modules could not be opened.
func (e *estate) addCode(a *area, dir string) int {
	r := &codeReader{estate: e, area: a}
	r.open(dir, "", newScope(nil), 0)
	for _, b := range r.bodies {
		b.item.uses = append(b.item.uses, b.scope.follow(expressions(b.body))...)
		for _, name := range ownerArguments {
			if argument := b.body.Attributes[name]; argument != nil && b.item.role == part && b.item.owner == nil {
				// An owner from outside the root leaves the part with none.
				b.item.owner = &item{role: hidden}
				if owners := b.scope.follow([]hclsyntax.Expression{argument.Expr}); len(owners) > 0 {
					b.item.owner = owners[0]
				}
			}
		}
	}
	return r.unseen
}

func newScope(caller *scope) *scope {
	return &scope{caller, map[string][]hclsyntax.Expression{}, map[string]*item{}, map[string]*scope{}, map[string][]*item{}}
}

func (r *codeReader) open(dir, module string, s *scope, depth int) {
	files := r.Code.Sources(dir)
	broken := len(files) == 0
	for _, file := range files {
		broken = broken || file.Broken()
		for _, block := range file.Body.Blocks {
			switch labels := block.Labels; {
			case block.Type == "locals":
				for name, local := range block.Body.Attributes {
					s.values["local."+name] = []hclsyntax.Expression{local.Expr}
				}
			case block.Type == "output" && len(labels) == 1:
				s.values["output."+labels[0]] = expressions(block.Body)
			case block.Type == "data" && len(labels) == 2:
				s.values["data."+labels[0]+"."+labels[1]] = expressions(block.Body)
			case block.Type == "resource" && len(labels) == 2:
				r.bodies = append(r.bodies, resourceBody{r.add(s, module, labels[0], labels[1]), s, block.Body})
			case block.Type == "module" && len(labels) == 1 && s.calls[labels[0]] == nil:
				r.call(dir, module, s, block, depth)
			}
		}
	}
	if broken {
		r.unseen++
	}
}

func (r *codeReader) add(s *scope, module, kind, name string) *item {
	key := kind + "." + name
	if s.resources[key] == nil {
		s.resources[key] = &item{area: r.area, module: module, kind: kind, name: name, role: roleOf(kind)}
		r.items = append(r.items, s.resources[key])
	}
	return s.resources[key]
}

// call opens a local module. Any other is drawn as one resource.
func (r *codeReader) call(dir, module string, s *scope, block *hclsyntax.Block, depth int) {
	name := block.Labels[0]
	callee, local := r.Code.Callee(dir, name)
	if r.calls++; !local || depth >= maxCallDepth || r.calls > maxCalls {
		r.unseen++
		r.bodies = append(r.bodies, resourceBody{r.add(s, module, "module", name), s, block.Body})
		return
	}
	s.calls[name] = newScope(s)
	for variable, argument := range block.Body.Attributes {
		s.calls[name].values["var."+variable] = []hclsyntax.Expression{argument.Expr}
	}
	r.open(callee, addrs.Join(module, "module."+name), s.calls[name], depth+1)
}

func expressions(body *hclsyntax.Body) (all []hclsyntax.Expression) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		all = append(all, body.Attributes[name].Expr)
	}
	for _, block := range body.Blocks {
		if block.Type != "lifecycle" {
			all = append(all, expressions(block.Body)...)
		}
	}
	return all
}

// follow returns the resources that expressions lead to, each once.
func (s *scope) follow(all []hclsyntax.Expression) (found []*item) {
	seen := map[*item]bool{}
	for _, expression := range all {
		for _, traversal := range expression.Variables() {
			for _, it := range s.reference(addrs.Referent(traversal)) {
				if !seen[it] {
					seen[it], found = true, append(found, it)
				}
			}
		}
	}
	return found
}

func (s *scope) reference(names []string) (found []*item) {
	if len(names) < 2 {
		return nil
	}
	key := names[0] + "." + names[1]
	switch callee := s.calls[names[1]]; {
	case s.resources[key] != nil:
		return []*item{s.resources[key]}
	case names[0] == "data" && len(names) > 2:
		return s.value(key+"."+names[2], s)
	case names[0] == "var":
		return s.value(key, s.caller)
	case names[0] != "module" || callee == nil:
		return s.value(key, s)
	case len(names) > 2:
		return callee.value("output."+names[2], callee)
	default:
		for _, name := range slices.Sorted(maps.Keys(callee.values)) {
			if strings.HasPrefix(name, "output.") {
				found = append(found, callee.value(name, callee)...)
			}
		}
		return found
	}
}

// value follows a name's expressions in the scope where they were written.
func (s *scope) value(name string, written *scope) []*item {
	if _, done := s.resolved[name]; !done && written != nil {
		s.resolved[name] = nil // A cycle ends here.
		s.resolved[name] = written.follow(s.values[name])
	}
	return s.resolved[name]
}
