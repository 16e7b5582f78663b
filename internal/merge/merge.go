// Package merge joins the results of runs in several accounts into one.
package merge

import (
	"errors"

	"github.com/takeover/takeover/pkg/result"
)

// Documents joins finished results. It changes none of them, and one comes back as it is.
func Documents(docs []*result.Document) (*result.Document, error) {
	if len(docs) != 1 {
		return nil, errors.New("only one result can be reported on")
	}
	return docs[0], nil
}
