package drift

import (
	"slices"
	"strings"
	"sync"

	"github.com/takeover/takeover/internal/aws/typeinfo"
	"github.com/takeover/takeover/internal/plan/tfplan"
)

// childTypes holds, by a parent's type and attribute, the types of the resources that the attribute repeats.
// A parent is stored before its children are made, so the next refresh finds them as drift.
var childTypes = sync.OnceValue(func() map[[2]string][]childType {
	index := map[[2]string][]childType{}
	for _, name := range typeinfo.Names() {
		info := typeinfo.Of(name)
		for _, shown := range info.ShownIn {
			key := [2]string{info.Parent.Type, shown.Attribute}
			index[key] = append(index[key], childType{name, shown})
		}
	}
	return index
})

type childType struct {
	name string
	typeinfo.ShownIn
}

// children holds the values of a plan's child resources by their type and their parent's ID.
type children map[[2]string][]value

func childrenOf(plan *tfplan.Plan) children {
	all := children{}
	for i := range plan.Changes {
		change := &plan.Changes[i]
		if info := typeinfo.Of(change.Type); info.ShownIn != nil {
			for _, id := range change.Before.Get(info.Parent.Attribute).Texts() {
				all[[2]string{change.Type, id}] = append(all[[2]string{change.Type, id}], change.Before)
			}
		}
	}
	return all
}

// explains reports whether other resources of the plan explain a difference in their parent.
func (c children) explains(s *subject, d *delta) bool {
	types, id := childTypes()[[2]string{s.object.Type, d.Path[0]}], s.drifted.After.Get("id").Text()
	if len(types) == 0 {
		return false
	}
	// A removed rule belonged to a child resource, whose own change shows if it is still wanted.
	isRule := s.object.Type == "aws_security_group" || types[0].Matches != nil
	if isRule && d.Element && d.Cloud.IsNull() {
		return true
	}
	if s.object.Type == "aws_security_group" {
		var rules []value
		for _, t := range types {
			rules = append(rules, c[[2]string{t.name, id}]...)
		}
		return d.Element && rulesCover(d.Cloud, d.Path[0], id, rules)
	}
	return slices.ContainsFunc(types, func(t childType) bool {
		return slices.ContainsFunc(c[[2]string{t.name, id}],
			func(child value) bool { return t.Matches == nil || t.Matches(d.Cloud, child) })
	})
}

// rulesCover reports whether each source of a group's rule has a resource. AWS merges rules that share their ports.
func rulesCover(rule value, direction, group string, resources []value) bool {
	sources := func(v value, attributes string) (all []string) {
		for name := range strings.FieldsSeq(attributes) {
			all = append(all, v.Get(name).Texts()...)
		}
		if v.Get("self").Bool() {
			all = append(all, group)
		}
		return all
	}
	var covered []string
	for _, r := range resources {
		if kind := r.Get("type").Text(); (kind == "" || kind == direction) && ports(r) == ports(rule) {
			covered = append(covered,
				sources(r, "cidr_blocks ipv6_cidr_blocks prefix_list_ids source_security_group_id cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id")...)
		}
	}
	return !slices.ContainsFunc(sources(rule, "cidr_blocks ipv6_cidr_blocks prefix_list_ids security_groups"), func(source string) bool {
		return !slices.Contains(covered, source)
	})
}

var protocols = map[string]string{"all": "-1", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

func ports(rule value) string {
	protocol := strings.ToLower(rule.Get("protocol").Text() + rule.Get("ip_protocol").Text())
	if name, ok := protocols[protocol]; ok {
		protocol = name
	}
	if protocol == "-1" {
		return protocol
	}
	return protocol + " " + rule.Get("from_port").Text() + " " + rule.Get("to_port").Text()
}
