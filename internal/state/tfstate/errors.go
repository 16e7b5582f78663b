package tfstate

import (
	"errors"

	"github.com/takeover/takeover/internal/text/phrase"
)

var (
	// ErrEmpty is a file with no content, which Terraform takes as "no state".
	ErrEmpty = errors.New("the file is empty")
	// ErrNotState is well-formed input that is something other than a state.
	ErrNotState = errors.New("not a Terraform state")
)

// Error says why input cannot be read as a state, and the way out. It never quotes the input.
type Error struct {
	Reason phrase.Phrase
	Fix    string
	kind   error
}

func (e *Error) Error() string { return e.Reason.String() + ": " + e.Fix }

// Unwrap returns ErrNotState for input that is known to be something else.
func (e *Error) Unwrap() error { return e.kind }

const restore = "restore an earlier version from the bucket's history, terraform.tfstate.backup or git"

func notState(reason phrase.Phrase, fix string) *Error {
	return &Error{Reason: reason, Fix: fix, kind: ErrNotState}
}

func damaged(how phrase.Phrase) *Error {
	return &Error{Reason: phrase.New("state.damaged", "the state is damaged: %s", how), Fix: restore}
}

func encrypted(by phrase.Phrase, how string) *Error {
	return &Error{
		Reason: phrase.New("state.encrypted", "the state is encrypted with %s", by), Fix: how + ", and pass the result with --state",
	}
}

func tooDeep() *Error {
	return &Error{
		Reason: phrase.New("state.too-deep", "the state is nested deeper than the limit of %d levels", MaxDepth),
		Fix:    "check that Terraform wrote it; if not, " + restore,
	}
}
