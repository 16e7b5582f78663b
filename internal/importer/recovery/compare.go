package recovery

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/typeinfo"
)

// grade is the strength of the evidence that a live resource is an instance's.
type grade int

const (
	unrelated grade = iota
	// alike is the same in every argument, of which one tells resources apart.
	alike
	// named has its name or Name tag, or is alike and is what an imported resource points at. It may have drifted.
	named
	// certain has arguments that AWS lets no two resources share.
	certain
)

var (
	// identifyingArguments say which resource is meant, or where it is: a difference in one is never drift.
	identifyingArguments = []string{"name", "name_prefix", "domain_name",
		"cidr_block", "availability_zone", "vpc_id", "subnet_id", "service_name", "scope",
		"api_id", "rest_api_id", "user_pool_id", "file_system_id", "listener_arn",
		"load_balancer_arn", "plan_id", "parent_id", "peer_vpc_id", "transit_gateway_id"}
	// distinctiveArguments are evidence when they agree, unlike a size or a flag.
	distinctiveArguments = append([]string{
		"description", "comment", "tags", "instance", "aliases", "origin", "private_ip", "ip_address", "integration_uri", "fqdn",
	}, identifyingArguments...)
)

// fit is how an instance compares with one live resource.
type fit struct {
	// grade takes what is pending to agree, so it is the best that the fit can become.
	grade   grade
	waiting bool
	// evidence names the arguments that decided, and near marks a resource that is unrelated but has some of them.
	evidence []string
	near     bool
}

// compare grades a candidate by its live values. referenced means that an imported resource refers to it.
func compare(in *instance, o *object, live attributes, referenced bool) fit {
	if names := in.uniqueArguments(o); len(names) > 0 {
		if slices.ContainsFunc(names, func(name string) bool { return !in.agrees(name, live) }) {
			return fit{}
		}
		return fit{grade: certain, evidence: names, waiting: in.awaitsAny(names)}
	}
	var agreed, differing []string
	for _, name := range in.set {
		switch {
		case name == "region" || name == "timeouts" || name == "tags" ||
			(in.After.Get(name).IsEmpty() && !slices.Contains(in.pending, name)):
		case !in.agrees(name, live):
			differing = append(differing, name)
		case slices.Contains(distinctiveArguments, name):
			agreed = append(agreed, name)
		}
	}
	tags := compareTags(in, live)
	if tags.name {
		agreed = append(agreed, "tags.Name")
	} else if tags.some {
		agreed = append(agreed, "tags")
	}
	if tags.conflict || slices.ContainsFunc(differing, func(name string) bool { return slices.Contains(identifyingArguments, name) }) {
		return fit{near: tags.name || slices.Contains(agreed, "name") || slices.Contains(agreed, "cidr_block")}
	}
	same := len(differing) == 0 && tags.same
	switch {
	case tags.name || slices.Contains(agreed, "name"):
		return fit{grade: named, evidence: agreed, waiting: in.awaitsAny(identifyingArguments) || in.awaitsAny([]string{"tags"})}
	case same && referenced:
		return fit{
			grade: named, evidence: append(agreed, "a reference from an imported resource"), waiting: in.awaitsAny(identifyingArguments),
		}
	case o.isDefault && in.Type == "aws_default_vpc":
		return fit{grade: certain, evidence: []string{"being the region's default"}}
	case same && len(agreed) > 0:
		return fit{grade: alike, evidence: append(agreed, "no argument differing"), waiting: len(in.pending) > 0}
	}
	return fit{near: same || len(agreed) > 0}
}

// uniqueArguments returns the arguments that identify the instance, if its code gives them all.
func (in *instance) uniqueArguments(o *object) (names []string) {
	given := func(name string) bool { return in.After.Get(name).Text() != "" || slices.Contains(in.pending, name) }
	listed := cmp.Or(typeinfo.Of(in.Type).UniqueBy, typeinfo.Of(in.kind.Name).UniqueBy)
	// A name that ends the resource's ARN or URL is its identity.
	if name := in.After.Get("name").Text(); listed == "" && name != "" &&
		(strings.HasSuffix(o.ImportID(), ":"+name) || strings.HasSuffix(o.ImportID(), "/"+name)) {
		listed = "name path?"
	}
	for field := range strings.FieldsSeq(listed) {
		if name, optional := strings.CutSuffix(field, "?"); given(name) {
			names = append(names, name)
		} else if !optional {
			return nil
		}
	}
	return names
}

func (in *instance) awaitsAny(names []string) bool {
	return slices.ContainsFunc(in.pending, func(name string) bool { return slices.Contains(names, name) })
}

func (in *instance) agrees(name string, live attributes) bool {
	code := in.After.Get(name)
	switch name {
	case "default_route_table_id", "default_network_acl_id":
		return code.IsNull() || code.Text() == live.Get("id").Text()
	case "name", "domain_name":
		return code.IsNull() || strings.TrimSuffix(code.Text(), ".") == strings.TrimSuffix(live.Get(name).Text(), ".")
	}
	return within(code, live.Get(name))
}

// within reports whether live has all that the code is known to say. Lists are taken as sets.
func within(code, live attributes) bool {
	switch {
	case code.IsEmpty():
		return true
	case code.IsObject():
		for name, value := range code.Fields() {
			if !within(value, live.Get(name)) {
				return false
			}
		}
		return true
	case code.IsList():
		wanted, have := slices.Collect(code.Elements()), slices.Collect(live.Elements())
		return len(wanted) == len(have) && !slices.ContainsFunc(wanted, func(w attributes) bool {
			return !slices.ContainsFunc(have, func(h attributes) bool { return within(w, h) })
		})
	case live.IsNull():
		return code.JSON() == "false" || code.JSON() == "0"
	}
	return code.Text() == live.Text() || sameJSON(code.Text(), live.Text())
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

// tagFit compares tags, the provider's default ones included.
type tagFit struct {
	// name is an equal Name tag, some any equal tag, and same no tag on one side only.
	name, some, same bool
	// conflict is a key with another value, as another environment's resource has.
	conflict bool
}

func compareTags(in *instance, live attributes) tagFit {
	read := func(values attributes) map[string]string {
		tags := map[string]string{}
		for _, name := range []string{"tags_all", "tags"} {
			for key, value := range values.Get(name).Fields() {
				if !value.IsNull() {
					tags[key] = value.Text()
				}
			}
		}
		return tags
	}
	code, have := read(in.After), read(live)
	pending := slices.Contains(in.pending, "tags")
	fit := tagFit{same: pending || len(code) == len(have), some: pending}
	for key, value := range code {
		other, present := have[key]
		equal := present && other == value
		fit.name = fit.name || (equal && key == "Name" && value != "")
		fit.some, fit.same = fit.some || equal, fit.same && equal
		fit.conflict = fit.conflict || (present && !equal)
	}
	return fit
}
