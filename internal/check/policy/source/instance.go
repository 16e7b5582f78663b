package source

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/internal/code/tfconfig"
)

// instance is a module under one call's arguments.
type instance struct {
	*run
	node *tfconfig.Module
	code *module
	// caller is nil for the module at the top.
	caller *copyOf
	// maybe means that the call may not be made.
	maybe  bool
	values map[string]*value
	copies map[*block][]*copyOf
}

// copyOf is one instance of a block with count or for_each, or the block itself.
type copyOf struct {
	*block
	scope *scope
	round
	// name is its address within the root, without keys, which may be secret.
	name  string
	child *instance
}

func (r *run) instantiate(node *tfconfig.Module) *instance {
	return &instance{run: r, node: node, code: r.module(node.Dir), values: map[string]*value{}, copies: map[*block][]*copyOf{}}
}

// part returns the body in which to read one argument or type of block.
func (c *copyOf) part(name string) body {
	s := *c.scope
	if file := c.overrides[name]; file != nil {
		s.file = file
	}
	return body{&s, c.body, policy.Place{File: c.file.Name, Line: c.line}, c.maybe}
}

func (c *copyOf) argument(name string) *value { return c.part(name).argument(name) }

func (in *instance) whole(b *block) *copyOf {
	return &copyOf{block: b, scope: &scope{instance: in, file: b.file, syntax: policy.Expression}, name: addrs.Join(in.node.Address, b.address)}
}

// expand applies count and for_each. It returns nil within their own evaluation.
func (in *instance) expand(b *block) []*copyOf {
	if copies, ok := in.copies[b]; ok {
		return copies
	}
	in.copies[b] = nil // Ends a cycle.
	whole := in.whole(b)
	var all []round
	iterator := "each"
	switch {
	case b.body.Attributes["count"] != nil:
		iterator, all = "count", counted(whole.argument("count"))
	case b.body.Attributes["for_each"] != nil:
		all, _ = rounds(whole.argument("for_each").with(func(v *value) { v.isSet = true }))
	default:
		in.copies[b] = []*copyOf{whole}
		return in.copies[b]
	}
	copies := []*copyOf{}
	for _, r := range all {
		c := &copyOf{block: b, round: r, name: whole.name, scope: whole.scope.bind(iterator, r.iterator())}
		if iterator == "count" {
			c.scope.bound[iterator] = lazy(func(string) *value { return r.key })
		}
		copies = append(copies, c)
	}
	in.copies[b] = copies
	return copies
}

func counted(count *value) (all []round) {
	text, known := count.known()
	n, err := strconv.Atoi(text)
	if is, isTest := count.truth(); isTest && err != nil {
		if n, err = 0, nil; is {
			n = 1
		}
	}
	if !known || err != nil || n > maxRepeats {
		return []round{{unknown(), unknown(), true}}
	}
	for i := range n {
		all = append(all, round{number(i), number(i), false})
	}
	return all
}

func lazy(attribute func(string) *value) *value { return &value{attribute: attribute} }

// once evaluates something on first use. Within its own evaluation it is unknown.
func (in *instance) once(key string, evaluate func() *value) *value {
	if in.values[key] == nil {
		in.values[key] = unknown()
		in.values[key] = evaluate()
	}
	return in.values[key]
}

// root returns what the first name of a reference stands for.
func (s *scope) root(name string) *value {
	if v := s.bound[name]; v != nil {
		return v
	}
	switch {
	case s.skippedBytes > 0: // A template sees only its own variables.
		return unknown()
	case name == "path":
		return lazy(s.path)
	case name == "data":
		return lazy(func(kind string) *value {
			return lazy(func(label string) *value { return s.lookUp("data." + kind + "." + label) })
		})
	}
	return lazy(func(label string) *value { return s.lookUp(name + "." + label) })
}

func (in *instance) path(name string) *value {
	dir := in.top
	if name == "module" {
		dir = in.node.Dir
	}
	relative, err := filepath.Rel(in.top, dir)
	if err != nil {
		return unknown()
	}
	return word(filepath.ToSlash(relative), policy.Place{})
}

func (in *instance) lookUp(address string) *value {
	b := in.code.blocks[address]
	if b == nil {
		return unknown()
	}
	return in.once(address, func() *value {
		switch kind, name, _ := strings.Cut(address, "."); kind {
		case "local", "output":
			return in.whole(b).argument("value")
		case "var":
			return in.variable(in.whole(b), name)
		}
		return in.instances(b)
	})
}

// instances is the value of a resource, data source or module call.
func (in *instance) instances(b *block) *value {
	copies := in.expand(b)
	if copies == nil {
		return unknown()
	}
	v := &value{kind: policy.Object}
	if b.body.Attributes["count"] != nil {
		v.kind = policy.List
	}
	for i, c := range copies {
		id := b.address + "[" + strconv.Itoa(i) + "]."
		item := lazy(func(name string) *value { return in.once(id+name, func() *value { return c.attribute(name) }) })
		switch {
		case c.key == nil:
			return item
		case v.kind == policy.List:
			v.items = append(v.items, item.perhaps(c.maybe))
		default:
			v.fields = append(v.fields, field{joined(c.key.at, c.key), item.perhaps(c.maybe)})
		}
		if c.maybe && c.key.kind == policy.Unknown {
			if v.open = true; len(copies) == 1 {
				v.every = item
			}
		}
	}
	return v.sized()
}

// called returns the module that a call makes, or nil if its code is elsewhere or calls itself.
func (c *copyOf) called() *instance {
	if c.child != nil || c.callee == "" {
		return c.child
	}
	in := c.scope.instance
	if !in.spend(stepsPerCall * (in.node.Depth + 1)) {
		return nil
	}
	callee, err := in.node.Callee(strings.TrimPrefix(c.address, "module."))
	if err != nil {
		in.tooManyCalls = in.tooManyCalls || errors.Is(err, tfconfig.ErrCallLimit)
		return nil
	}
	c.child = in.instantiate(callee)
	c.child.caller, c.child.maybe = c, c.maybe || in.maybe
	return c.child
}

func (c *copyOf) attribute(name string) *value {
	switch {
	case strings.HasPrefix(c.address, "module."):
		if child := c.called(); child != nil {
			return child.lookUp("output." + name)
		}
	case c.kind == documentType && (name == "json" || name == "minified_json"):
		c.scope.followed[c.block] = true
		doc := c.document()
		return encode(doc, doc.at)
	case c.kind == "template_file" && name == "rendered":
		return c.scope.render(c.argument("template"), c.argument("vars"))
	case name == "arn" || name == "id" || name == "name" || name == "bucket":
		return c.identifier(name).with(func(v *value) { v.origin, v.inexact = c.identity(), c.maybe || c.scope.maybe })
	}
	return unknown()
}

// identity tells one instance of a resource from all others.
func (c *copyOf) identity() string {
	id := c.address
	if c.key != nil {
		id += "[" + strconv.Itoa(slices.Index(c.scope.copies[c.block], c)) + "]"
	}
	if caller := c.scope.caller; caller != nil {
		return caller.identity() + "." + id
	}
	return c.scope.top + ":" + id
}

// identifier gives as much of a name or ARN as its type settles.
func (c *copyOf) identifier(name string) *value {
	isBucket := c.kind == "aws_s3_bucket"
	switch {
	case isBucket && name == "arn":
		return word("arn:"+policy.Hole+":s3:::"+policy.NameHole, policy.Place{})
	case isBucket:
		return word(policy.NameHole, policy.Place{})
	case name == "arn" && strings.HasPrefix(c.kind, "aws_"):
		return word("arn:"+policy.Hole, policy.Place{})
	}
	return unknown()
}
