package tfstate

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Value is loose JSON from a state, decoded only where it is looked at. The
// zero Value is absent, and every method works on it.
type Value struct{ json gjson.Result }

// ValueOf wraps valid JSON.
func ValueOf(json string) Value { return Value{gjson.Parse(json)} }

// Format hides the content, so that no error or log can print a secret by accident.
func (Value) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte("(value)")) }

// Get returns the field of an object that has exactly this name.
func (v Value) Get(name string) Value {
	if !v.IsObject() {
		return Value{}
	}
	return Value{v.json.Get(gjson.Escape(name))}
}

// At follows a dotted path. It steps into the first element of any list on the
// way, which is how state stores a single nested block.
func (v Value) At(path string) Value {
	for name := range strings.SplitSeq(path, ".") {
		if v.IsList() {
			v = Value{v.json.Get("0")}
		}
		v = v.Get(name)
	}
	return v
}

// Text returns a string, number or boolean as text, and "" for anything else.
func (v Value) Text() string {
	if v.json.Type == gjson.JSON {
		return ""
	}
	return v.json.String()
}

// Bool is true for true, and for "true" as flat states spell it.
func (v Value) Bool() bool { return v.json.Bool() }

// JSON returns the value's source text.
func (v Value) JSON() string { return v.json.Raw }

// IsNull is true for null and for an absent value.
func (v Value) IsNull() bool { return v.json.Type == gjson.Null }

// IsString reports whether the value is a JSON string.
func (v Value) IsString() bool { return v.json.Type == gjson.String }

// IsList reports whether the value is a JSON array.
func (v Value) IsList() bool { return v.json.IsArray() }

// IsObject reports whether the value is a JSON object.
func (v Value) IsObject() bool { return v.json.IsObject() }

// Elements yields the elements of a list, and nothing for any other value.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsList() {
			v.json.ForEach(func(_, element gjson.Result) bool { return yield(Value{element}) })
		}
	}
}

// Fields yields the fields of an object in source order, and nothing for any other value.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.IsObject() {
			v.json.ForEach(func(name, field gjson.Result) bool { return yield(name.Str, Value{field}) })
		}
	}
}

// Texts returns the non-empty texts of a list, or of a single value.
func (v Value) Texts() []string {
	var texts []string
	if text := v.Text(); text != "" {
		texts = append(texts, text)
	}
	for element := range v.Elements() {
		if text := element.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// List returns the elements of a list.
func (v Value) List() []Value { return slices.Collect(v.Elements()) }

// IsEmpty is true for null, and for an empty string, list or object.
func (v Value) IsEmpty() bool {
	if raw := v.JSON(); v.IsList() || v.IsObject() {
		return strings.TrimSpace(raw[1:len(raw)-1]) == ""
	}
	return v.IsNull() || v.JSON() == `""`
}

// IsZero is also true for false and 0.
func (v Value) IsZero() bool { return v.IsEmpty() || v.JSON() == "false" || v.JSON() == "0" }

// Document returns the JSON object or list that a string holds, if it holds one.
func (v Value) Document() (Value, bool) {
	if !v.IsString() {
		return Value{}, false
	}
	text := strings.TrimSpace(v.Text())
	if text == "" || text[0] != '{' && text[0] != '[' || !gjson.Valid(text) {
		return Value{}, false
	}
	return ValueOf(text), true
}
