package advice

import (
	"strings"

	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// graph is what refers to what in a plan's configuration. Its nodes are the addresses,
// without instance keys, of resources, data sources, variables, outputs and modules.
type graph struct {
	resources map[string]bool
	// users are the nodes whose expressions name a node. members are those that a module call holds.
	users, members map[string][]string
	// maybe leads from all that a module's locals could name to those locals, where its code was not read.
	maybe map[string][]string
}

// anyLocal, after a module's prefix, means all its local values.
const anyLocal = "locals"

func newGraph(in Input) *graph {
	g := &graph{resources: map[string]bool{}, users: map[string][]string{}, members: map[string][]string{}, maybe: map[string][]string{}}
	g.module("", in.Code, in.Plan.Configuration)
	return g
}

// module adds a module of the plan's configuration. Its code is nil if it was not read.
func (g *graph) module(prefix string, code *tfconfig.Module, module tfstate.Value) {
	for resource := range module.Get("resources").Elements() {
		node := prefix + resource.Get("address").Text()
		g.resources[node], g.members[prefix] = true, append(g.members[prefix], node)
		g.scan(prefix, node, resource)
	}
	for name, output := range module.Get("outputs").Fields() {
		node := prefix + "output." + name
		g.scan(prefix, node, output)
		g.users[node] = append(g.users[node], prefix+"outputs")
	}
	for name, call := range module.Get("module_calls").Fields() {
		inner := prefix + "module." + name + "."
		g.members[prefix] = append(g.members[prefix], inner)
		for key, value := range call.Fields() {
			switch key {
			case "module":
				var callee *tfconfig.Module
				if code != nil {
					callee, _ = code.Callee(name) // With an error it is nil.
				}
				g.module(inner, callee, value)
			case "expressions":
				for variable, expression := range value.Fields() {
					g.scan(prefix, inner+"var."+variable, expression)
				}
			case "depends_on":
				g.link(prefix, inner, value.Texts(), true)
			default:
				g.scan(prefix, inner, value)
			}
		}
	}
	if code == nil || !g.read(prefix, code.Files()) {
		g.maybe[prefix+"all"] = []string{prefix + anyLocal}
		for name := range module.Get("variables").Fields() {
			g.maybe[prefix+"var."+name] = []string{prefix + anyLocal}
		}
	}
	// Whatever depends on a whole module depends on all that it holds.
	for _, member := range g.members[prefix] {
		if strings.HasSuffix(member, ".") {
			member += "all"
		}
		g.users[member] = append(g.users[member], prefix+"all")
	}
}

func (g *graph) scan(prefix, node string, v tfstate.Value) {
	for element := range v.Elements() {
		g.scan(prefix, node, element)
	}
	for key, value := range v.Fields() {
		switch {
		case (key == "references" || key == "depends_on") && value.Texts() != nil:
			g.link(prefix, node, value.Texts(), key == "depends_on")
		case key != "constant_value":
			g.scan(prefix, node, value)
		}
	}
}

func (g *graph) link(prefix, node string, references []string, whole bool) {
	previous := ""
	for _, reference := range references {
		reference = addrs.WithoutKeys(reference)
		// Terraform follows module.a.b with module.a, which is no reference of its own.
		echo := !whole && strings.HasPrefix(previous, reference+".")
		parts := strings.Split(reference, ".")
		if len(parts) < 2 || (echo && parts[0] == "module" && len(parts) == 2) {
			continue
		}
		previous = reference
		used := prefix + parts[0] + "." + parts[1]
		switch {
		case parts[0] == "local":
			g.users[prefix+anyLocal] = append(g.users[prefix+anyLocal], node)
		case parts[0] == "data" && len(parts) > 2:
			used += "." + parts[2]
		case parts[0] == "module" && whole:
			used += ".all"
		case parts[0] == "module" && len(parts) > 2:
			used += ".output." + parts[2]
		case parts[0] == "module":
			used += ".outputs"
		}
		g.users[used] = append(g.users[used], node)
	}
}

// add records that some instances use another.
func (g *graph) add(users []string, used string) {
	used = addrs.WithoutKeys(used)
	for _, user := range users {
		g.users[used] = append(g.users[used], addrs.WithoutKeys(user))
	}
}

// referrers returns the resources that name one directly, or through variables, locals and outputs.
func (g *graph) referrers(resource string) []string {
	var found []string
	seen := map[string]bool{resource: true}
	for queue := []string{resource}; len(queue) > 0; queue = queue[1:] {
		for _, user := range g.users[queue[0]] {
			if seen[user] {
				continue
			}
			seen[user] = true
			if g.resources[user] {
				found = append(found, user)
			} else {
				queue = append(queue, user)
			}
		}
	}
	return found
}

// dependents maps each node that -target would follow to one of the sources, and the sources too, to that source.
// With throughUnreadLocals, it also follows what unread locals might name.
func (g *graph) dependents(sources []string, throughUnreadLocals bool) map[string]string {
	reached := map[string]string{}
	var queue []string
	visit := func(source string, nodes ...string) {
		for _, node := range nodes {
			if reached[node] == "" {
				reached[node], queue = source, append(queue, node)
			}
		}
	}
	for _, source := range sources {
		visit(source, source)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		visit(reached[queue[0]], g.users[queue[0]]...)
		visit(reached[queue[0]], g.members[queue[0]]...)
		if throughUnreadLocals {
			visit(reached[queue[0]], g.maybe[queue[0]]...)
		}
	}
	return reached
}
