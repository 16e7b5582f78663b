package tfstate

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/takeover/takeover/internal/textfile"
)

const (
	// MaxSize is the largest state that is read.
	MaxSize = 1 << 30
	// MaxDepth is the deepest nesting that is read.
	MaxDepth = 256
)

// Parse reads a state. It fails with ErrEmpty or an *Error, and never quotes the input.
func Parse(data []byte) (*State, error) {
	if len(data) > MaxSize {
		return nil, TooLarge()
	}
	data = textfile.Decode(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, ErrEmpty
	}
	if err := checkSyntax(data); err != nil {
		return nil, err
	}
	top, unique := fieldsOf(ValueOf(string(data)))
	if err := recognize(top); err != nil {
		return nil, err
	}
	version, ok := top["version"].whole()
	switch {
	case !unique:
		return nil, damaged("it has a field twice")
	case !ok:
		return nil, damaged("it has no version number")
	case version == 4:
		return readVersion4(top)
	case version < 4:
		return nil, &Error{
			Reason: fmt.Sprintf("state version %d (Terraform 0.11 or older) is not supported", version),
			Fix:    "convert a copy with terraform state pull under Terraform 0.13, and pass it with --state",
		}
	}
	return nil, &Error{Reason: "the state's version is newer than 4, the only one supported", Fix: "upgrade takeover"}
}

// TooLarge is the error for a state of more than MaxSize bytes.
func TooLarge() *Error {
	return &Error{
		Reason: "the state is " + (&textfile.TooLargeError{Limit: MaxSize}).Error(),
		Fix:    "split it with terraform state mv",
	}
}

// recognize tells a plain state, whole or not, from the JSON that resembles one.
func recognize(top fields) error {
	switch {
	case top.has("encrypted_data") && top.has("encryption_version"):
		return encrypted("OpenTofu's state encryption", "run tofu state pull where its key is configured")
	case top.has("sops") && top.has("lineage", "data"):
		return encrypted("SOPS", "run sops decrypt")
	case top.has("format_version") && !top.has("lineage"):
		return notState(", but the output of terraform show -json", "use the output of terraform state pull")
	case top.has("backend", "state_store") && !holdsResources(top):
		return notState(", but the backend settings that terraform init caches", "use the output of terraform state pull")
	case top.has("lineage") && top.has("version", "serial", "resources"),
		top.has("version") && top.has("serial", "terraform_version") && top.has("resources", "modules", "outputs"):
		return nil
	}
	return notState("", "check that the location is right; if it is, "+restore)
}

// holdsResources looks into modules too: until Terraform 0.9 the cache held the state itself.
func holdsResources(top fields) bool {
	for module := range top["modules"].Elements() {
		for range module.Get("resources").Fields() {
			return true
		}
	}
	return top.has("resources")
}

// fields is an object, split once so that each look-up does not scan it again.
type fields map[string]Value

// fieldsOf also reports whether no name is repeated. Readers disagree on which
// of two counts, so the other could hide resources.
func fieldsOf(object Value) (fields, bool) {
	all, count := fields{}, 0
	for name, value := range object.Fields() {
		all[name] = value
		count++
	}
	return all, count == len(all)
}

// has reports whether any of the names is present, null or not.
func (f fields) has(names ...string) bool {
	for _, name := range names {
		if _, ok := f[name]; ok {
			return true
		}
	}
	return false
}

// whole returns a number that is a non-negative integer.
func (v Value) whole() (uint64, bool) {
	n, err := strconv.ParseUint(v.json.Raw, 10, 64)
	return n, err == nil && v.json.Type == gjson.Number
}
