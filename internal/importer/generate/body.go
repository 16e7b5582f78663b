package generate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// writer renders one draft once.
type writer struct {
	*draft
	links   *links
	ignored []ignored
	// guarded are the expressions, from self, of the values that hold a placeholder.
	guarded []string
}

// argumentPath is the path to a value, as far as ignore_changes can name it.
type argumentPath struct {
	path hcl.Traversal
	// sealed is set within a set or a string, whose parts have no name.
	sealed bool
	// set is the path of the outermost set of blocks around it, if there is one.
	set string
	// ordered is set within one of several blocks, which only its position names.
	ordered bool
	masking secrets.Place
}

func (p argumentPath) then(step hcl.Traverser) argumentPath {
	if p.sealed {
		return p
	}
	if name, ok := step.(hcl.TraverseAttr); ok && len(p.path) == 0 {
		step = hcl.TraverseRoot{Name: name.Name}
	}
	p.path = append(slices.Clone(p.path), step)
	return p
}

func (p argumentPath) seal() argumentPath {
	p.sealed = true
	return p
}

type argument struct {
	name   string
	tokens hclwrite.Tokens
}

func (a argument) isLong() bool { return strings.Contains(string(a.tokens.Bytes()), "\n") }

// rank puts names first, then the other one-line arguments, then long ones.
func (a argument) rank() int {
	switch {
	case a.isLong():
		return 2
	case slices.Contains([]string{"region", "name", "bucket", "identifier", "cluster_identifier", "function_name", "family"}, a.name):
		return 0
	}
	return 1
}

// fill writes a block's arguments, its nested blocks and its tags, and reports whether there were any.
func (w *writer) fill(body *hclwrite.Body, schema *tfjson.SchemaBlock, path string, at argumentPath, object tfstate.Value) bool {
	var arguments, tags []argument
	var blocks []*hclwrite.Block
	for _, m := range members(schema, path) {
		here := at.then(hcl.TraverseAttr{Name: m.name})
		here.masking = at.masking.Field(m.name, object)
		if m.block != nil {
			blocks = append(blocks, w.nested(m, here, object.Get(m.name))...)
		} else if tokens := w.argument(m, here, object.Get(m.name)); tokens != nil {
			w.written[m.path] = true
			if m.path == "tags" {
				tags = append(tags, argument{m.name, tokens})
			} else {
				arguments = append(arguments, argument{m.name, tokens})
			}
		}
	}
	slices.SortStableFunc(arguments, func(a, b argument) int { return cmp.Compare(a.rank(), b.rank()) })
	if len(blocks) == 0 && len(tags) > 0 && !tags[0].isLong() && !slices.ContainsFunc(arguments, argument.isLong) {
		arguments, tags = append(arguments, tags...), nil
	}
	for _, a := range arguments {
		body.SetAttributeRaw(a.name, a.tokens)
	}
	for i, block := range blocks {
		if i+len(arguments) > 0 {
			body.AppendNewline()
		}
		body.AppendBlock(block)
	}
	for _, a := range tags {
		if len(arguments)+len(blocks) > 0 {
			body.AppendNewline()
		}
		body.SetAttributeRaw(a.name, a.tokens)
	}
	return len(arguments)+len(blocks)+len(tags) > 0
}

func (w *writer) nested(m member, at argumentPath, value tfstate.Value) (blocks []*hclwrite.Block) {
	index := -1
	for object := range bodies(value) {
		if index++; !w.wantsBlock(m, object) {
			continue
		}
		here := at
		switch m.block.NestingMode {
		case tfjson.SchemaNestingModeList:
			here = at.then(hcl.TraverseIndex{Key: cty.NumberIntVal(int64(index))})
			here.ordered = at.ordered || (!at.sealed && m.block.MaxItems != 1)
		case tfjson.SchemaNestingModeSet:
			here = at.seal()
			here.set = cmp.Or(at.set, m.path)
		default:
		}
		block, before := hclwrite.NewBlock(m.name, nil), len(w.ignored)
		says := w.fill(block.Body(), m.block.Block, m.path, here, object)
		if says || !w.finished || w.isInIgnoredSet(m.path) || m.required() ||
			w.kept[setting{m.path, present}] || len(w.ignored) > before || len(members(m.block.Block, "")) == 0 {
			w.written[m.path], blocks = true, append(blocks, block)
		}
	}
	return blocks
}

// argument returns an argument's expression, or nil if it is left out.
func (w *writer) argument(m member, at argumentPath, value tfstate.Value) hclwrite.Tokens {
	if forcesNew, unread := w.unread[m.path]; unread {
		w.ignore(at, unreadCause(forcesNew))
		return nil
	}
	if isBinary(value.Text()) && !m.required() {
		w.ignore(at, binary)
		return nil
	}
	if w.isSecret(m, at, value) {
		return w.withhold(m, at, value)
	}
	if w.placeholders[m.path] && value.IsZero() {
		w.ignore(at, notReturned)
		w.guard(m, at, "")
		return quoted(placeholder)
	}
	if !w.wants(m, value) {
		return nil
	}
	if w.needsScheme[m.path] && !strings.Contains(value.Text(), "://") {
		value = tfstate.ValueOf(secrets.Quote("https://" + value.Text()))
	}
	e := expression{writer: w, member: m, width: len(m.name)}
	if m.path == "tags" {
		return e.tags(at, value)
	}
	return e.top(at, value)
}

// canIgnore is false within a set, where ignore_changes would have to hide the whole of it.
func (d *draft) canIgnore(path string) bool {
	for at := parentOf(path); at != ""; at = parentOf(at) {
		if m, _ := lookup(d.schema, at); m.block.NestingMode == tfjson.SchemaNestingModeSet {
			return false
		}
	}
	return true
}

// isBinary is true where the provider has forced bytes, such as gzipped user data, into a string.
func isBinary(text string) bool {
	return strings.ContainsRune(text, unicode.ReplacementChar) && strings.ContainsRune(text, 0)
}

func takesText(m member) bool { return m.attribute.AttributeType == cty.String }

func (d *draft) isInIgnoredSet(path string) bool {
	return path != "" && (d.ignoredSets[path] || d.isInIgnoredSet(parentOf(path)))
}
