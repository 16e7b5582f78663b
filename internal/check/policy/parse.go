package policy

import (
	"encoding/json"
	"strings"
)

// maxDepth is far beyond the six levels of the policy grammar.
const maxDepth = 64

// ParseJSON reads a text that may have holes, and keeps duplicate keys. place says where a range of
// its bytes is written; a string's range is within its quotes, and that of a list or object is empty.
//
// A hole in a string stays, one that stands for a value is an unknown node, and one between members
// makes the list or object open. What cannot be read is one unknown node; if the text has no
// holes, the second result is then where it stops being JSON. An empty text is no error: to
// Terraform it means no policy.
func ParseJSON(text string, place func(start, end int) Place) (*Node, *Place) {
	p := parser{text: text, place: place}
	n := p.value(0)
	if p.space(); n != nil && p.pos == len(text) {
		return n, nil
	}
	unknown := &Node{At: place(0, 0)}
	if p.tooDeep || HasHole(text) || text == "" {
		return unknown, nil
	}
	stop := min(p.pos, len(strings.TrimRight(text, whitespace)))
	at := place(stop, stop)
	return unknown, &at
}

const whitespace = " \t\r\n"

// parser's methods return nil where the text stops being JSON, and leave pos there.
type parser struct {
	text    string
	pos     int
	place   func(start, end int) Place
	tooDeep bool
}

func (p *parser) space() {
	p.pos = len(p.text) - len(strings.TrimLeft(p.text[p.pos:], whitespace))
}

func (p *parser) peek(token string) bool {
	p.space()
	return strings.HasPrefix(p.text[p.pos:], token)
}

func (p *parser) take(token string) bool {
	if !p.peek(token) {
		return false
	}
	p.pos += len(token)
	return true
}

func (p *parser) holes() (found bool) {
	for p.take(Hole) || p.take(NameHole) {
		found = true
	}
	return found
}

func (p *parser) value(depth int) *Node {
	if depth > maxDepth {
		p.tooDeep = true
		return nil
	}
	p.space()
	start := p.pos
	switch {
	case p.holes():
		return &Node{At: p.place(start, start)}
	case p.peek(`"`):
		return p.quoted()
	case p.take("["):
		return p.members(&Node{Kind: List, At: p.place(start, start)}, "]", depth)
	case p.take("{"):
		return p.members(&Node{Kind: Object, At: p.place(start, start)}, "}", depth)
	}
	return p.word()
}

func (p *parser) members(n *Node, closer string, depth int) *Node {
	for first := true; ; first = false {
		// A hole may hold members, commas or nothing, so commas beside one are not counted.
		commas, hole := 0, false
		for {
			if p.take(",") {
				commas++
			} else if start := p.pos; p.holes() {
				hole, n.Open = true, true
				if n.Kind == List {
					n.Items = append(n.Items, &Node{Maybe: true, At: p.place(start, start)})
				}
			} else {
				break
			}
		}
		want := 1
		if first || p.peek(closer) {
			want = 0
		}
		if !hole && commas != want {
			return nil
		}
		if p.take(closer) {
			return n
		}
		if !p.member(n, depth+1) {
			return nil
		}
	}
}

func (p *parser) member(n *Node, depth int) bool {
	if n.Kind == List {
		item := p.value(depth)
		n.Items = append(n.Items, item)
		return item != nil
	}
	if !p.peek(`"`) {
		return false
	}
	key := p.quoted()
	if key == nil || !p.take(":") {
		return false
	}
	value := p.value(depth)
	n.Fields = append(n.Fields, Field{key, value})
	return value != nil
}

func (p *parser) quoted() *Node {
	for end := p.pos + 1; end < len(p.text); end++ {
		switch p.text[end] {
		case '\\':
			end++
		case '"':
			raw, text := p.text[p.pos:end+1], ""
			if json.Unmarshal([]byte(raw), &text) != nil {
				return nil
			}
			n := &Node{Kind: String, Text: text, At: p.place(p.pos+1, end)}
			p.pos = end + 1
			return n
		}
	}
	return nil
}

func (p *parser) word() *Node {
	word := p.text[p.pos:]
	if end := strings.IndexAny(word, whitespace+`,:[]{}"`); end >= 0 {
		word = word[:end]
	}
	n := &Node{Kind: Number, Text: word}
	switch {
	case HasHole(word):
		n = &Node{}
	case word == "true" || word == "false":
		n.Kind = Bool
	case word == "null":
		n = &Node{Kind: Null}
	case !json.Valid([]byte(word)):
		return nil
	}
	n.At = p.place(p.pos, p.pos+len(word))
	p.pos += len(word)
	return n
}
