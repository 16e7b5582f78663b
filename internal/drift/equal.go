package drift

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/takeover/takeover/internal/state/tfstate"
)

type value = tfstate.Value

// maxDepth bounds the nesting that is compared or shown. What lies deeper is compared as text, and masked.
const maxDepth = 64

func set(names string) map[string]bool {
	all := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		all[name] = true
	}
	return all
}

var (
	// sets are the blocks whose order means nothing. A plan does not tell a set from a list.
	sets = set(`ingress egress route tag inline_policy parameter setting option attribute grant replica
		global_secondary_index local_secondary_index ebs_block_device ephemeral_block_device subnet_mapping`)
	// verbatim are the strings that AWS stores byte for byte, even if they hold JSON.
	verbatim = set("value insecure_value content secret_string user_data plaintext description")
	// freeForm are the maps whose values are such strings.
	freeForm = set("tags tags_all variables environment_variables default_arguments parameters triggers data")
)

func fields(v value) map[string]value { return maps.Collect(v.Fields()) }

// pair is a field of two objects.
type pair struct {
	name string
	a, b value
}

var scratch = sync.Pool{New: func() any { return new([]pair) }}

// differing returns the fields whose JSON differs. It is quick where both objects have the same keys, as most do.
func differing(a, b value) (different []pair) {
	buffer := scratch.Get().(*[]pair)
	defer scratch.Put(buffer)
	all := (*buffer)[:0]
	for name, field := range a.Fields() {
		all = append(all, pair{name: name, a: field})
	}
	var index map[string]int
	next, known := 0, len(all)
	for name, field := range b.Fields() {
		if next >= known || all[next].name != name {
			if index == nil {
				index = make(map[string]int, known)
				for i := range known {
					index[all[i].name] = i
				}
			}
			i, found := index[name]
			if !found {
				all = append(all, pair{name: name, b: field})
				continue
			}
			next = i
		}
		all[next].b = field
		next++
	}
	for _, p := range all {
		if p.a.JSON() != p.b.JSON() {
			different = append(different, p)
		}
	}
	*buffer = all
	return different
}

// names returns the keys of two objects, sorted.
func names(a, b map[string]value) []string {
	all := slices.AppendSeq(make([]string, 0, len(a)), maps.Keys(a))
	for name := range b {
		if _, both := a[name]; !both {
			all = append(all, name)
		}
	}
	slices.Sort(all)
	return all
}

// childName is the name by which a field is compared.
func childName(parent, name string) string {
	if freeForm[parent] {
		return "value"
	}
	return name
}

// equal reports whether two values of an attribute surely mean the same.
func equal(name string, a, b value) bool { return equalAt(name, a, b, 0) }

func equalAt(name string, a, b value, depth int) bool {
	switch {
	case a.JSON() == b.JSON(), a.IsEmpty() && b.IsEmpty():
		return true
	case depth > maxDepth:
		return false
	case a.IsObject() && b.IsObject():
		for _, p := range differing(a, b) {
			if onlyOneHas(p.a, p.b) || !equalAt(childName(name, p.name), p.a, p.b, depth+1) {
				return false
			}
		}
		return true
	case a.IsList() && b.IsList():
		left, right := a.List(), b.List()
		if sets[name] && len(left) == len(right) {
			left, right = sortedByLooseKey(left), sortedByLooseKey(right)
		}
		return slices.EqualFunc(left, right, func(x, y value) bool { return equalAt(name, x, y, depth+1) })
	case a.IsString() && b.IsString():
		if a.Text() == b.Text() {
			return true
		}
		x, isOne := a.Document()
		y, isOneToo := b.Document()
		return isOne && isOneToo && !verbatim[name] && canonicalJSON(name, x) == canonicalJSON(name, y)
	}
	return scalar(a) == scalar(b)
}

// onlyOneHas is true for a map's key that one side lacks. A tag with an empty value is still a tag.
func onlyOneHas(a, b value) bool {
	return (a.JSON() == "" && b.IsString()) || (b.JSON() == "" && a.IsString())
}

func scalar(v value) string {
	raw := v.JSON()
	if v.IsString() {
		return strconv.Quote(v.Text())
	}
	// A long exponent would take long to expand.
	if len(raw) < 40 && strings.Contains(raw, ".") && !strings.ContainsAny(raw, "eE") {
		if number, ok := new(big.Rat).SetString(raw); ok {
			return number.RatString()
		}
	}
	return raw
}

// looseKey returns a value's text without its zero fields, which providers fill in or leave out at will.
// It matches elements, but is too loose to prove that a change is noise.
func looseKey(name string, v value, depth int) string {
	var parts []string
	switch {
	case v.IsZero():
		return ""
	case depth > maxDepth:
		return v.JSON()
	case v.IsObject():
		for key, field := range v.Fields() {
			if text := looseKey(childName(name, key), field, depth+1); text != "" {
				parts = append(parts, strconv.Quote(key)+":"+text)
			}
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case v.IsList():
		for element := range v.Elements() {
			parts = append(parts, looseKey(name, element, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	if inner, ok := v.Document(); ok && !verbatim[name] {
		return canonicalJSON(name, inner)
	}
	return scalar(v)
}

func sortedByLooseKey(list []value) []value {
	byGist := map[string][]value{}
	for _, element := range list {
		key := looseKey("", element, 0)
		byGist[key] = append(byGist[key], element)
	}
	var sorted []value
	for _, key := range slices.Sorted(maps.Keys(byGist)) {
		sorted = append(sorted, byGist[key]...)
	}
	return sorted
}
