package drift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/aws/iampolicy"
	"github.com/takeover/takeover/internal/plan/tfplan"
	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// sides are the values at one path: the old state's, the cloud's and the code's. unknown is the plan's after_unknown.
type sides struct{ old, cloud, code, unknown value }

// attributePath is the path to a value within a resource.
type attributePath struct {
	path tfstate.Path
	// shown is path without the index of a single block.
	shown []string
	// name decides how the value is compared.
	name    string
	marks   *marks
	masking secrets.Place
}

// field returns the path to a field of the objects in s.
func (p attributePath) field(key string, s sides) attributePath {
	return attributePath{
		path: append(slices.Clip(p.path), key), shown: append(slices.Clip(p.shown), key), name: childName(p.name, key),
		marks: p.marks.field(key), masking: p.masking.Field(key, s.cloud, s.code),
	}
}

// delta is a difference with what is needed to show it.
type delta struct {
	Difference
	at attributePath
	// shown holds the values to show, which within a document are parts of the Difference's.
	shown sides
	cause string
	// texts are the strings of JSON that it is a part of, if any.
	texts sides
	// unknown means that some of the code's value is known only after an apply, and onlyUnknown that the rest is the same.
	unknown, onlyUnknown bool
}

// comparison collects the differences of one resource.
type comparison struct{ deltas, done []delta }

// compare returns the differences between the cloud's attributes and the code's, sorted by name.
// It skips the attributes that are wholly among done.
func compare(s sides, top attributePath, done []delta) []delta {
	c := comparison{done: done}
	c.object(top, s)
	// tags_all repeats tags, with the provider's default tags.
	tags := map[string]bool{}
	for _, d := range c.deltas {
		if d.Path[0] == "tags" {
			tags[strings.Join(d.Path[1:], ".")] = true
		}
	}
	return slices.DeleteFunc(c.deltas, func(d delta) bool {
		return d.Path[0] == "tags_all" && len(tags) > 0 && (len(d.Path) == 1 || tags[""] || tags[d.Path[1]])
	})
}

func hasUnknown(mirror value) bool {
	return strings.Contains(mirror.JSON(), "true") && len(tfplan.Marked(mirror)) > 0
}

func (c *comparison) object(at attributePath, s sides) {
	pairs := differing(s.cloud, s.code)
	var unknown map[string]value
	if hasUnknown(s.unknown) {
		unknown = fields(s.unknown)
		for key, mirror := range unknown {
			if hasUnknown(mirror) && !slices.ContainsFunc(pairs, func(p pair) bool { return p.name == key }) {
				pairs = append(pairs, pair{key, s.cloud.Get(key), s.code.Get(key)})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.name, b.name) })
	for _, p := range pairs {
		if len(at.path) == 0 && slices.ContainsFunc(c.done, func(d delta) bool { return len(d.Path) == 1 && d.Path[0] == p.name }) {
			continue
		}
		inner := sides{cloud: p.a, code: p.b, unknown: unknown[p.name]}
		switch s.old.JSON() {
		case s.cloud.JSON():
			inner.old = p.a
		case s.code.JSON():
			inner.old = p.b
		default:
			inner.old = s.old.Get(p.name)
		}
		if len(at.path) > 0 && onlyOneHas(p.a, p.b) && p.a.IsEmpty() && p.b.IsEmpty() {
			c.whole(at.field(p.name, s), inner)
		} else {
			c.value(at.field(p.name, s), inner)
		}
	}
}

func (c *comparison) value(at attributePath, s sides) {
	if at.marks.whole() && !isPolicyName(at.name) && (s.cloud.IsString() || s.code.IsString()) {
		at.name = "value" // a secret's spelling is part of it
	}
	both := func(is func(value) bool) bool {
		return (is(s.cloud) || s.cloud.IsEmpty()) && (is(s.code) || s.code.IsEmpty())
	}
	switch {
	case !hasUnknown(s.unknown) && equal(at.name, s.cloud, s.code):
	case s.unknown.Bool(), len(at.path) > maxDepth:
		c.whole(at, s)
	case both(value.IsObject) && !at.marks.whole():
		c.object(at, s)
	case both(value.IsList):
		c.list(at, s)
	case !both(value.IsString) || verbatim[at.name] || !c.documents(at, s):
		c.whole(at, s)
	}
}

func isPolicyName(name string) bool { return strings.HasSuffix(name, "policy") }

func (c *comparison) whole(at attributePath, s sides) {
	d := delta{
		Difference: Difference{Path: at.path, Code: s.code, Cloud: s.cloud},
		at:         at, shown: s,
		unknown: hasUnknown(s.unknown), onlyUnknown: s.unknown.Bool(),
	}
	same := func(a, b value) bool { return (len(at.path) == 1 || !onlyOneHas(a, b)) && equal(at.name, a, b) }
	alike := func(a, b value) bool { return looseKey(at.name, a, 0) == looseKey(at.name, b, 0) }
	switch {
	case same(s.old, s.cloud):
		d.cause = result.CauseCode
	case !d.unknown && same(s.old, s.code):
		d.cause = result.CauseCloud
	case alike(s.old, s.cloud):
		d.cause = result.CauseCode
	default:
		d.cause = causeOf(false, !d.unknown && alike(s.old, s.code))
	}
	c.deltas = append(c.deltas, d)
}

// causeOf returns whether the cloud, the code or both changed, given which still equals the old state.
func causeOf(cloudStayed, codeStayed bool) string {
	switch {
	case cloudStayed:
		return result.CauseCode
	case codeStayed:
		return result.CauseCloud
	}
	return result.CauseBoth
}

func (c *comparison) list(at attributePath, s sides) {
	old, cloud, code, unknown := s.old.List(), s.cloud.List(), s.code.List(), s.unknown.List()
	from := len(c.deltas)
	if len(cloud) == 1 && len(code) == 1 && len(old) <= 1 && cloud[0].IsObject() &&
		code[0].IsObject() && !sets[at.name] && !at.marks.whole() {
		at.path = append(slices.Clip(at.path), "0")
		c.object(at, sides{nth(old, 0), cloud[0], code[0], nth(unknown, 0)})
		return
	}
	c.elements(at, old, cloud, code, unknown, func(v value) string { return looseKey(at.name, v, 0) })
	if len(c.deltas) == from { // only the order differs, or a zero
		c.whole(at, s)
	}
}

func nth(list []value, i int) value {
	if i < len(list) {
		return list[i]
	}
	return value{}
}

// documents compares two strings as JSON, and reports whether it could.
func (c *comparison) documents(at attributePath, s sides) bool {
	old, _ := s.old.Document()
	cloud, cloudIs := s.cloud.Document()
	code, codeIs := s.code.Document()
	from := len(c.deltas)
	at.masking = at.masking.Document(cloud, code)
	switch {
	case (iampolicy.IsPolicy(cloud) || s.cloud.IsEmpty()) && (iampolicy.IsPolicy(code) || s.code.IsEmpty()):
		c.elements(at, iampolicy.Statements(old), iampolicy.Statements(cloud), iampolicy.Statements(code), nil, iampolicy.Canonical)
		for _, key := range names(fields(cloud), fields(code)) {
			if key != "Statement" && cloudIs && codeIs && !at.marks.whole() && !equal(key, cloud.Get(key), code.Get(key)) {
				c.within(at, s, tfstate.Path{key}, sides{old: old.Get(key), cloud: cloud.Get(key), code: code.Get(key)})
			}
		}
	case cloudIs && codeIs && !at.marks.whole():
		c.within(at, s, nil, sides{old: old, cloud: cloud, code: code})
	}
	for i := from; i < len(c.deltas); i++ {
		c.deltas[i].texts = s
	}
	return len(c.deltas) > from
}

// within compares the parts of two documents.
func (c *comparison) within(at attributePath, whole sides, path tfstate.Path, s sides) {
	last := ""
	if len(path) > 0 {
		last = path[len(path)-1]
	}
	spelled := func(v value) string { return spell(v, last, isContainers(at.name), 0) }
	if spelled(s.cloud) == spelled(s.code) {
		return
	}
	if cloud, code, ok := parts(s.cloud, s.code); ok && len(path) < maxDepth {
		old, _, _ := parts(s.old, s.cloud)
		from := len(c.deltas)
		for _, key := range names(cloud, code) {
			inner := at
			if s.cloud.IsObject() {
				inner.masking = at.masking.Field(key, s.cloud, s.code)
			}
			c.within(inner, whole, append(slices.Clip(path), key), sides{old: old[key], cloud: cloud[key], code: code[key]})
		}
		if len(c.deltas) > from {
			return
		}
	}
	c.deltas = append(c.deltas, delta{
		Difference: Difference{Path: at.path, Within: path, Code: whole.code, Cloud: whole.cloud}, at: at, shown: s,
		cause: causeOf(spelled(s.old) == spelled(s.cloud), spelled(s.old) == spelled(s.code)),
	})
}

// parts splits two objects by key, and two lists by their elements' names or, if they are equally long, by position.
func parts(a, b value) (left, right map[string]value, ok bool) {
	if a.IsObject() && b.IsObject() {
		return fields(a), fields(b), true
	}
	if !a.IsList() || !b.IsList() {
		return nil, nil, false
	}
	x, y := a.List(), b.List()
	keyed := func(list []value, key func(int, value) string) map[string]value {
		all := map[string]value{}
		for i, element := range list {
			if name := key(i, element); name != "" {
				all[name] = element
			}
		}
		return all
	}
	byName := func(_ int, v value) string { return v.Get("name").Text() }
	left, right = keyed(x, byName), keyed(y, byName)
	if len(left) == len(x) && len(right) == len(y) {
		return left, right, true
	}
	byPosition := func(i int, _ value) string { return strconv.Itoa(i) }
	if len(x) != len(y) || len(x) == 0 || !x[0].IsObject() {
		return nil, nil, false
	}
	return keyed(x, byPosition), keyed(y, byPosition), true
}
