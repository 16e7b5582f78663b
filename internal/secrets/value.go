package secrets

import (
	"fmt"
	"unique"
)

// mask stands where a secret would be printed.
const mask = "(secret)"

// hidden is text that can be compared but not printed. It is behind a pointer
// because fmt skips the methods of unexported fields, and it is a copy, so it
// does not keep the state that it came from in memory.
type hidden struct{ text unique.Handle[string] }

func hide(text string) hidden { return hidden{unique.Make(text)} }

func (h hidden) reveal() string { return h.text.Value() }

// Format prints the mask, whatever the verb.
func (hidden) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte(mask)) }

// spot is a place within a state. Its keys are users' text, which may be secret too.
type spot struct{ address, attribute hidden }

// find is one secret at one spot.
type find struct {
	spot
	value hidden
	// label is the attribute as it may be shown, once known secrets are masked in it.
	label   hidden
	kind    *kind
	deposed bool
	key     accessKey
	// line is 0 unless the find is in code.
	line int
	// unproven marks a literal that counts only if its value is a secret somewhere else.
	unproven bool
	// loose marks a find of the loose rules.
	loose bool
}

// accessKey names the IAM key that a secret belongs to, as far as the state says.
type accessKey struct {
	id, user, account string
	// inferred means that the ID only stood beside the secret, which is too little to call the secret revoked.
	inferred bool
}
