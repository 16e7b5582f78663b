package secretscan

import (
	"bytes"
	"strings"

	"github.com/takeover/takeover/internal/secrets"
	"github.com/takeover/takeover/internal/state/tfstate"
)

// incrementalScanner searches one version of a state after another. Most resources do not
// change between them, so it reuses what it found in the same bytes of the last.
// That rests on the searcher judging each resource by itself.
type incrementalScanner struct {
	searcher *secrets.Searcher
	last     []resourceText
	// lastText is the text of last. Once that is superseded nothing points into it, and it becomes the spare.
	lastText, spare []byte
}

// resourceText is the text of one resource in a version 4 state.
type resourceText struct {
	text []byte
	// reusable means that found is all that the part holds, in any version.
	reusable bool
	found    []secrets.Hit
	// accounts is what a reusable part shows of its provider's account, which places access keys.
	accounts string
}

// buffer hands over memory to read the next version into, if there is any.
func (r *incrementalScanner) buffer() []byte {
	spare := r.spare
	r.spare = nil
	return spare
}

// search returns a state's lineage and secrets, and whether it reached every value.
func (r *incrementalScanner) search(data []byte) (lineage string, found []secrets.Hit, whole bool, err error) {
	if head, parts, tail, ok := splitResources(data, r.last); ok {
		kept := partsToParse(parts)
		state, err := tfstate.Parse(assemble(head, kept, tail))
		if err == nil && state.Version == 4 {
			found, whole = r.searcher.Search(state)
			if outputs, ok := assignHits(kept, state, found); ok && whole {
				r.last, r.lastText, r.spare, found = parts, data, r.lastText, nil
				for _, p := range parts {
					found = append(found, p.found...)
				}
				return strings.Clone(state.Lineage), append(found, outputs...), true, nil
			}
		}
	}
	return r.searchWhole(data)
}

func (r *incrementalScanner) searchWhole(data []byte) (lineage string, found []secrets.Hit, whole bool, err error) {
	state, err := tfstate.Parse(data)
	if err != nil {
		return "", nil, false, err
	}
	found, whole = r.searcher.Search(state)
	return strings.Clone(state.Lineage), found, whole, nil
}

// partsToParse returns the parts that cannot be reused, and one that shows each account.
func partsToParse(parts []resourceText) (kept []*resourceText) {
	witnessed := map[string]bool{"": true}
	for i := range parts {
		if p := &parts[i]; !p.reusable || !witnessed[p.accounts] {
			witnessed[p.accounts] = true
			kept = append(kept, p)
		}
	}
	return kept
}

func assemble(head []byte, parts []*resourceText, tail []byte) []byte {
	texts := [][]byte{head}
	for i, p := range parts {
		if i > 0 {
			texts = append(texts, []byte(","))
		}
		texts = append(texts, p.text)
	}
	return bytes.Join(append(texts, tail), nil)
}

// assignHits gives each part its hits, and returns those of the outputs. The state was parsed from
// those parts alone. It fails if two of them share an address, which makes a hit's part ambiguous.
func assignHits(parts []*resourceText, state *tfstate.State, found []secrets.Hit) (outputs []secrets.Hit, ok bool) {
	owners, instances := map[string]*resourceText{}, state.Instances
	for _, p := range parts {
		p.reusable, p.found, p.accounts = true, nil, ""
		for range tfstate.ValueOf(string(p.text)).Get("instances").Elements() {
			if len(instances) == 0 {
				return nil, false
			}
			instance := &instances[0]
			address := instance.Address()
			if other := owners[address]; other != nil && other != p || instance.Type == "output" {
				return nil, false
			}
			owners[address], instances = p, instances[1:]
			// A key's account comes from the other resources.
			p.reusable = p.reusable && instance.Type != "aws_iam_access_key"
			if account := secrets.AccountIn(instance); account != "" && !strings.Contains(p.accounts, instance.Provider+account) {
				p.accounts += instance.Provider + account
			}
		}
	}
	for _, f := range found {
		if p := owners[f.Address.Reveal()]; p != nil {
			p.found = append(p.found, f)
		} else {
			outputs = append(outputs, f)
		}
	}
	return outputs, true
}

// splitResources cuts a state around the elements of its list of resources. It checks only the
// commas between them: what is not known from an earlier version is left to the parser.
func splitResources(data []byte, known []resourceText) (head []byte, parts []resourceText, tail []byte, ok bool) {
	start := resourcesStart(data)
	if start < 0 {
		return nil, nil, nil, false
	}
	parts = make([]resourceText, 0, len(known))
	var positions map[string]int
	for rest, next, misses := data[start:], 0, 0; ; next++ {
		rest = skipSpace(rest)
		var p resourceText
		if at := nearest(known, next, rest); at >= 0 {
			p, next, misses = known[at], at, 0
			p.text = rest[:len(p.text)]
		} else {
			if p.text = rest[:objectEnd(rest)]; len(p.text) == 0 {
				return nil, nil, nil, false
			}
			// After a few misses in a row, look for where the lists meet again.
			misses++
			if misses > 2 {
				if positions == nil {
					positions = positionsOf(known)
				}
				if at, seen := positions[opening(p.text)]; seen {
					next = at
				}
			}
		}
		parts, rest = append(parts, p), skipSpace(rest[len(p.text):])
		if !bytes.HasPrefix(rest, []byte(",")) {
			return data[:start], parts, rest, bytes.HasPrefix(rest, []byte("]"))
		}
		rest = rest[1:]
	}
}

// nearest returns the known part that text starts with, if it is the expected one or beside it, or else -1.
func nearest(known []resourceText, expected int, text []byte) int {
	for _, at := range [...]int{expected, expected + 1, expected - 1, expected + 2, expected - 2} {
		if at >= 0 && at < len(known) && bytes.HasPrefix(text, known[at].text) {
			return at
		}
	}
	return -1
}

func positionsOf(parts []resourceText) map[string]int {
	positions := make(map[string]int, len(parts))
	for i, p := range parts {
		positions[opening(p.text)] = i
	}
	return positions
}

// opening returns the fields that name a resource, which Terraform writes first.
func opening(text []byte) string {
	names, _, _ := bytes.Cut(text, []byte(`"provider"`))
	return string(names)
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\n' || text[0] == '\r' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// resourcesStart returns the offset just inside the top-level list of resources, or -1.
func resourcesStart(data []byte) int {
	for i, depth := 0, 0; i < len(data); i++ {
		switch data[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			if rest, ok := bytes.CutPrefix(data[i:], []byte(`"resources"`)); ok && depth == 1 {
				rest, colon := bytes.CutPrefix(skipSpace(rest), []byte(":"))
				if rest, list := bytes.CutPrefix(skipSpace(rest), []byte("[")); colon && list {
					return len(data) - len(rest)
				}
			}
			i = closingQuote(data, i)
		}
	}
	return -1
}

// objectEnd returns the length of the object that text starts with, or 0.
func objectEnd(text []byte) int {
	for i, depth := 0, 0; i < len(text) && text[0] == '{'; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		case '"':
			i = closingQuote(text, i)
		}
	}
	return 0
}

func closingQuote(text []byte, opening int) int {
	i := opening + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}
