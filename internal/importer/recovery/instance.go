package recovery

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

type attributes = tfstate.Value

// instance is one that the code declares and the state lacks.
type instance struct {
	tfplan.Change
	// kind is nil for a type that the catalogue lacks.
	kind *cloud.Type
	// set are the arguments that the code gives, and pending those of them that are not known yet.
	set, pending []string
	// maybeNull are the pending ones that may just be null, and assumed those that a match assumed to be null.
	maybeNull, assumed []string
	// provider is "aws.ALIAS", or empty for the default. region is empty if global or not known.
	provider, region string
	// ownRegion means that the region may not be the provider's, so an ID must name it.
	ownRegion, otherCredentials bool

	match *match
	// reason says why there is no match, and final that no later plan can change that.
	reason     string
	final      bool
	candidates []string
}

// match is the live side of an instance.
type match struct {
	id, evidence string
	objects      []*object
}

func (in *instance) open() bool { return in.match == nil && !in.final }

func (s *search) newInstance(change tfplan.Change, code map[string]attributes) *instance {
	in := &instance{Change: change, kind: s.Types[change.Type]}
	declared := code[addrs.WithoutKeys(change.Address)]
	for name := range declared.Get("expressions").Fields() {
		in.set = append(in.set, name)
	}
	// A plan's configuration leaves out dynamic blocks.
	for name, value := range change.After.Fields() {
		if value.IsList() && !value.IsEmpty() {
			in.set = append(in.set, name)
		}
	}
	slices.Sort(in.set)
	in.set = slices.Compact(in.set)
	for _, name := range in.set {
		if awaits(change.Unknown.Get(name), declared.Get("expressions").Get(name)) {
			in.pending = append(in.pending, name)
			if mayBeNull(change.Unknown.Get(name), declared.Get("expressions").Get(name)) {
				in.maybeNull = append(in.maybeNull, name)
			}
		}
	}
	key := declared.Get("provider_config_key").Text()
	if strings.HasPrefix(key, "aws.") {
		in.provider = key
	}
	for _, p := range s.Providers {
		if key == strings.TrimSuffix("aws."+p.Alias, ".") {
			in.region, in.otherCredentials = p.Region, p.OtherCredentials
		}
	}
	if region := change.After.Get("region").Text(); cloud.IsRegion(region) {
		in.ownRegion = region != in.region && (slices.Contains(in.set, "region") || strings.Contains(key, ":"))
		in.region = region
	}
	if in.kind != nil && s.Types[in.kind.Listed()[0]].Global && !in.ownRegion {
		in.region = ""
	}
	return in
}

// awaits reports whether an argument is unknown for want of what it refers to, and not because AWS fills it in.
func awaits(unknown, expression attributes) bool {
	if !strings.Contains(unknown.JSON(), "true") {
		return false
	}
	return expression.IsNull() || strings.Contains(expression.JSON(), `"references"`)
}

// withPending returns the planned values with a stand-in for each pending argument.
func (in *instance) withPending() attributes {
	fields := map[string]json.RawMessage{}
	for name, value := range in.After.Fields() {
		fields[name] = json.RawMessage(value.JSON())
	}
	for _, name := range in.pending {
		if value := in.After.Get(name); value.IsNull() ||
			(strings.Contains(in.Unknown.Get(name).JSON(), "true") && !strings.Contains(value.JSON(), "{")) {
			fields[name] = json.RawMessage(`"(pending)"`)
		}
	}
	text, _ := json.Marshal(fields) // Every part is JSON already.
	return tfstate.ValueOf(string(text))
}

// indexCode returns each resource block of a plan's configuration by its address.
func indexCode(root attributes) map[string]attributes {
	code := map[string]attributes{}
	var add func(prefix string, module attributes)
	add = func(prefix string, module attributes) {
		for resource := range module.Get("resources").Elements() {
			code[prefix+resource.Get("address").Text()] = resource
		}
		for name, call := range module.Get("module_calls").Fields() {
			add(prefix+"module."+name+".", call.Get("module"))
		}
	}
	add("", root)
	return code
}
