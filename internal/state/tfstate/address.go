package tfstate

import "github.com/takeover/takeover/internal/code/addrs"

// WithoutKeys returns the address of an instance's block.
func WithoutKeys(address string) string { return addrs.WithoutKeys(address) }
