package source

import (
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check/policy"
)

// document renders an aws_iam_policy_document as the provider does.
func (c *blockInstance) document() *value {
	b := c.bodyOf("statement")
	if len(c.overrides) > 0 {
		return &value{at: b.at} // Its lines would lie in several files.
	}
	inner := *b.exprScope
	inner.syntax, b.at.Syntax = policy.Blocks, policy.Blocks
	b.exprScope = &inner

	doc := &value{kind: policy.Object, at: b.at}
	doc.put(word("Version", b.where("version")), orDefault(b.argument("version"), word("2012-10-17", b.at)))
	b.optional(doc, "Id", "policy_id")
	own := &value{kind: policy.List, at: b.at}
	blocks, open := b.nested("statement")
	for _, block := range blocks {
		own.items = append(own.items, block.statement().maybeOmitted(block.maybe))
	}
	own.open = open

	statements := &value{kind: policy.List, at: b.at}
	for _, source := range b.others("source_json", "source_policy_documents") {
		b.overlay(statements, source)
	}
	b.overlay(statements, own)
	for _, override := range b.others("override_json", "override_policy_documents") {
		b.overlay(statements, override)
	}
	if len(statements.items) > 0 || statements.open {
		doc.put(word("Statement", b.at), statements.sized())
	}
	return doc.sized()
}

// others returns the statements of each document that two arguments name.
func (b body) others(single, several string) (lists []*value) {
	all, _ := iterations(b.argument(several))
	for _, r := range append([]iteration{{value: b.argument(single)}}, all...) {
		for _, text := range r.value.candidates() {
			if text.isEmpty() {
				continue
			}
			doc, _ := text.parse()
			list := doc.attr("Statement")
			if list.kind != policy.List {
				list = &value{kind: policy.List, open: !list.failed || len(doc.fields) > 1}
			}
			lists = append(lists, list.mapped(func(v *value) *value { return v.maybeOmitted(r.maybe || r.value.choices != nil) }))
		}
	}
	return lists
}

// isEmpty reports whether a value is one that the provider takes for none.
func (v *value) isEmpty() bool {
	return v.kind == policy.Null || v.kind == policy.String && v.text() == ""
}

// overlay adds statements to a list. Each replaces an earlier document's that has the same Sid.
func (b body) overlay(list, added *value) {
	if !b.spend(len(list.items) * (1 + len(added.items)) / 4) {
		list.items, list.open = nil, true
		return
	}
	list.open = list.open || added.open
	earlier := len(list.items)
	for _, statement := range added.items {
		sid, known := sidOf(statement)
		i := slices.IndexFunc(list.items[:earlier], func(old *value) bool { other, ok := sidOf(old); return ok && other == sid })
		if known && sid != "" && i >= 0 && !statement.maybe {
			list.items[i] = statement
			continue
		}
		for i, old := range list.items[:earlier] {
			other, ok := sidOf(old)
			list.items[i] = old.maybeOmitted(sid != "" && other != "" && (sid == other || !known || !ok))
		}
		list.items = append(list.items, statement)
	}
	for i, old := range list.items[:earlier] {
		sid, _ := sidOf(old)
		list.items[i] = old.maybeOmitted(added.open && sid != "")
	}
}

func sidOf(statement *value) (string, bool) {
	i := statement.find("Sid")
	if i < 0 && statement.kind == policy.Object && !statement.open {
		return "", true
	}
	if i >= 0 {
		if sid, known := statement.fields[i].value.known(); known {
			return sid, true
		}
	}
	return policy.Hole, false
}

func orDefault(v, otherwise *value) *value {
	if v.kind == policy.Null {
		return otherwise
	}
	return v
}

// optional copies a string argument, unless it is empty.
func (b body) optional(object *value, key, name string) {
	if v := b.argument(name); !v.isEmpty() {
		object.put(word(key, b.where(name)), v.maybeOmitted(!v.filled()))
	}
}

func (b body) statement() *value {
	v := &value{kind: policy.Object, at: b.at}
	b.optional(v, "Sid", "sid")
	v.put(word("Effect", b.where("effect")), orDefault(b.argument("effect"), word("Allow", b.at)))
	for _, element := range []struct{ key, name string }{
		{"Action", "actions"}, {"NotAction", "not_actions"}, {"Resource", "resources"}, {"NotResource", "not_resources"},
	} {
		if list := b.words(element.name); len(list.items) > 0 || list.open {
			v.put(word(element.key, b.where(element.name)), single(list).maybeOmitted(!slices.ContainsFunc(list.items, isCertain)))
		}
	}
	b.principals(v, "Principal", "principals")
	b.principals(v, "NotPrincipal", "not_principals")
	b.conditions(v)
	return v.sized()
}

func isCertain(v *value) bool { return !v.maybe }

// words reads a set of strings. Terraform 0.11 flattened a list within it, and the provider reads &{ as ${.
func (b body) words(name string) *value {
	v := b.argument(name)
	if v.kind == policy.Null && !v.placeholder {
		return &value{kind: policy.List, at: b.where(name)}
	}
	if v.placeholder || v.kind != policy.List {
		return &value{kind: policy.List, open: true, at: b.where(name)}
	}
	list := filtered(distinct(flatten(v)), func(item *value) *value {
		if item.kind == policy.Null && !item.placeholder {
			return nil
		}
		if text := item.text(); strings.Contains(text, "&{") && !strings.HasSuffix(name, "actions") {
			return word(strings.ReplaceAll(text, "&{", "${"), item.at).maybeOmitted(item.maybe)
		}
		return item
	})
	list.open = list.open || list.kind != policy.List || slices.ContainsFunc(v.items, func(item *value) bool { return item.placeholder })
	list.kind = policy.List
	return list
}

// single unwraps a list of one element, as the provider does.
func single(list *value) *value {
	if list.hasKnownMembers() && len(list.items) == 1 {
		return list.items[0]
	}
	return list
}

// gather adds a block's words to those that an object has under a key.
func gather(object, key, words *value, maybe bool) {
	key = joined(key.at, key)
	i := object.find(key.text())
	if i < 0 {
		object.put(key, words.maybeOmitted(maybe))
		return
	}
	old := object.fields[i].value
	optional := func(list *value, so bool) *value {
		return list.mapped(func(v *value) *value { return v.maybeOmitted(so) })
	}
	object.fields[i].value = concat([]*value{optional(old, old.maybe), optional(words, maybe)}).maybeOmitted(old.maybe && maybe)
}

func allMaybe(blocks []body) bool {
	return !slices.ContainsFunc(blocks, func(b body) bool { return !b.maybe })
}

func (b body) principals(statement *value, key, kind string) {
	blocks, open := b.nested(kind)
	if len(blocks) == 0 && !open {
		return
	}
	v := &value{kind: policy.Object, open: open, at: b.where(kind)}
	for _, block := range blocks {
		gather(v, block.argument("type"), block.words("identifiers"), block.maybe && len(blocks) > 1)
	}
	if len(blocks) > 0 {
		v.at = blocks[0].at
	}
	at := v.at
	v = v.mapped(single).sized()
	if i := v.find("*"); i >= 0 {
		switch everyone := v.fields[i].value; {
		case len(blocks) == 1 && everyone.text() == "*":
			v = word("*", everyone.at)
		case !v.hasKnownMembers() || !everyone.hasKnownMembers() && (!everyone.isScalar() || policy.HasHole(everyone.text())):
			v = &value{at: at}
		}
	}
	statement.put(word(key, at), v.maybeOmitted(allMaybe(blocks)))
}

func (b body) conditions(statement *value) {
	blocks, open := b.nested("condition")
	if len(blocks) == 0 && !open {
		return
	}
	v := &value{kind: policy.Object, open: open, at: b.at}
	if len(blocks) > 0 {
		v.at = blocks[0].at
	}
	for _, block := range blocks {
		test := block.argument("test")
		test = joined(test.at, test)
		i := v.find(test.text())
		if i < 0 {
			i = len(v.fields)
			v.put(test, &value{kind: policy.Object, at: block.at, maybe: true})
		}
		keys := v.fields[i].value
		keys.maybe = keys.maybe && block.maybe
		gather(keys, block.argument("variable"), block.words("values"), block.maybe)
	}
	v = v.mapped(func(keys *value) *value { return keys.mapped(single).sized() })
	statement.put(word("Condition", v.at), v.sized().maybeOmitted(allMaybe(blocks)))
}
