package tfstate

import (
	"bytes"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/takeover/takeover/internal/text/phrase"
	"github.com/takeover/takeover/internal/text/textfile"
)

const (
	// MaxSize is the largest state that is read.
	MaxSize = 1 << 30
	// MaxDepth is the deepest nesting that is read.
	MaxDepth = 256
)

// Parse reads a state of version 1 to 4, or the output of terraform show -json.
// It fails with ErrEmpty or an *Error, and never quotes the input. The state
// keeps data and does not copy it, so the caller must not change it afterwards.
func Parse(data []byte) (*State, error) {
	if len(data) > MaxSize {
		return nil, TooLarge()
	}
	text := textfile.Decode(data)
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, ErrEmpty
	}
	if err := checkSyntax(text); err != nil {
		return nil, err
	}
	state, err := read(ValueOf(share(text)))
	if err != nil {
		return nil, err
	}
	state.Source = Source{share(data)}
	return state, nil
}

func read(document Value) (*State, error) {
	top, unique := fieldsOf(document)
	if err := recognize(top); err != nil {
		return nil, err
	}
	version, ok := top["version"].nonNegativeInt()
	switch {
	case !unique:
		return nil, damaged(phrase.New("damage.own-field-twice", "it has a field twice"))
	case top.isShown():
		return readShown(top)
	case !ok || version == 0:
		return nil, damaged(phrase.New("damage.no-version", "it has no version number"))
	case version < 4:
		return readLegacy(top, int(version))
	case version == 4:
		return readVersion4(top)
	}
	return nil, &Error{
		Reason: phrase.New("state.newer", "the state's version is newer than 4, the last one supported"), Fix: "upgrade takeover",
	}
}

func (f fields) isShown() bool { return f.has("format_version") && !f.has("lineage") }

// TooLarge is the error for a state of more than MaxSize bytes.
func TooLarge() *Error {
	return &Error{
		Reason: phrase.New("state.too-large", "the state is %s", (&textfile.TooLargeError{Limit: MaxSize}).Phrase()),
		Fix:    "split it with terraform state mv",
	}
}

// recognize tells a plain state, whole or not, from the JSON that resembles one.
func recognize(top fields) error {
	switch {
	case top.has("encrypted_data") && top.has("encryption_version"):
		return encrypted(phrase.New("tofu-encryption", "OpenTofu's state encryption"),
			"pull the state with OpenTofu where its key is configured")
	case top.has("sops") && top.has("lineage", "data"):
		return encrypted(phrase.Verbatim("SOPS"), "run sops decrypt")
	case top.isShown():
		return nil
	case top.has("backend", "state_store") && !holdsResources(top):
		return notState(phrase.New("state.backend-cache",
			"not a Terraform state, but the backend settings that terraform init caches"), usePull)
	case top.has("lineage") && top.has("version", "serial", "resources"),
		top.has("version") && top.has("serial", "terraform_version") && top.has("resources", "modules", "outputs"):
		return nil
	}
	return notState(phrase.New("state.not-a-state", "not a Terraform state"), "check that the location is right; if it is, "+restore)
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

// nonNegativeInt returns a number that is a non-negative integer.
func (v Value) nonNegativeInt() (uint64, bool) {
	n, err := strconv.ParseUint(v.json.Raw, 10, 64)
	return n, err == nil && v.json.Type == gjson.Number
}
