// Package backend checks that state is remote, versioned, encrypted, locked and
// private. Read asks AWS; Judge is a pure function of what Read returns.
package backend

import (
	"github.com/takeover/takeover/internal/cloud"
	"github.com/takeover/takeover/internal/statestore"
	"github.com/takeover/takeover/internal/tfconfig"
	"github.com/takeover/takeover/internal/tfstate"
)

// Facts is all that Judge needs, narrowed to the run.
type Facts struct {
	Roots   []*tfconfig.Root
	States  []State
	Buckets []Bucket
	Tables  []Table
	// NoSession says why no bucket or table was read, if none could be.
	NoSession *cloud.Fault
	// Unlocated means that some root's state is unread or could not be found,
	// so that an orphan may be that state or a copy of it.
	Unlocated bool
}

// State is a state and what is known of its storage.
type State struct {
	tfstate.Stored
	statestore.Detail
}

// Setting is a value read from AWS. It means nothing if Fault is set.
type Setting[T any] struct {
	Value T
	Fault *cloud.Fault
}

// Place is the first backend block that names a bucket or table, if any does.
type Place struct {
	File string
	Line int
}

// Bucket is a bucket that holds states.
type Bucket struct {
	Name, Region string
	Place
	// Missing is set if the bucket does not exist; it then has no settings.
	Missing bool
	// Account is set if the bucket is known to belong to the credentials' account.
	Account string
	// Versioning is Enabled, Suspended, or empty if it never was enabled.
	Versioning Setting[string]
	// Encryption is the default algorithm, or empty if there is none.
	Encryption              Setting[string]
	PublicPolicy, PublicACL Setting[bool]
	Block, AccountBlock     Setting[Block]
}

// Block is a public access block. All is off where none is configured.
type Block struct {
	BlockACLs, IgnoreACLs, BlockPolicy, RestrictBuckets bool
}

// Table is a DynamoDB table that a backend locks with.
type Table struct {
	Name, Region string
	Place
	Shape Setting[TableShape]
}

// TableShape says whether Terraform can lock with a table.
type TableShape int

// The shapes of a table.
const (
	TableMissing TableShape = iota
	TableWrongKey
	TableSound
)
