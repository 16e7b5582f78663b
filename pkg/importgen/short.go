package importgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/takeover/takeover/pkg/result"
)

// shortNames returns the names that a row's own words give it, plainest first. It may be empty.
func shortNames(row result.Resource) (names []string) {
	if row.Parent == nil {
		return nil
	}
	parent := cmp.Or(slug(row.Parent.Name), slug(shortID(result.Resource{ID: row.Parent.ID})))
	switch own := slug(row.Name); {
	case strings.HasPrefix(row.Type, "aws_vpc_security_group_"):
		names = ruleNames(row, parent)
	case row.Type == "aws_route53_record":
		// Records that share a name and type differ in the set identifier that ends the ID.
		name, kind, _ := strings.Cut(row.Name, " ")
		_, set, _ := strings.Cut(row.ID, "_"+name+"_"+kind)
		names = []string{join(own, slug(set))}
		if strings.HasPrefix(name, "*") {
			names[0] = join("wildcard", names[0])
		}
	case row.Type == "aws_route":
		destination := row.ID[strings.IndexByte(row.ID, '_')+1:]
		names = []string{join(parent, cmp.Or(defaultRoutes[destination], slug(destination)))}
	case own == "" || own == parent:
		tail := slug(shortID(row))
		if strings.HasSuffix(row.Type, "_policy_attachment") {
			return []string{identifier(row, join(parent, tail))}
		}
		names = []string{parent, join(parent, tail)}
	}
	for i := range names {
		names[i] = identifier(row, names[i])
	}
	return slices.Compact(names)
}

var defaultRoutes = map[string]string{"0.0.0.0/0": "default", "::/0": "default_ipv6"}

// ruleNames reads a name such as "web tcp 443 from 10.0.0.0/8".
func ruleNames(row result.Resource, group string) []string {
	direction, link := "ingress", " from "
	if strings.Contains(row.Type, "egress") {
		direction, link = "egress", " to "
	}
	rest, found := strings.CutPrefix(row.Name, cmp.Or(row.Parent.Name, row.Parent.ID)+" ")
	traffic, peer, linked := strings.Cut(rest, link)
	if !found || !linked {
		return nil
	}
	traffic = strings.TrimSuffix(strings.TrimPrefix(traffic, "tcp "), " -1")
	name := group + "_" + direction + "_" + slug(traffic)
	peer = cmp.Or(map[string]string{"0.0.0.0/0": "anywhere", "::/0": "anywhere ipv6"}[peer], peer)
	return []string{name, name + "_" + slug(link+peer)}
}

// join adds a suffix to a name, without the words at its start that the name has said.
func join(name, suffix string) string {
	if suffix == name {
		return name
	}
	return strings.Trim(name+"_"+strings.TrimPrefix(suffix, name+"_"), "_")
}
