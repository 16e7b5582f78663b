// Package backend checks that state is remote, versioned, encrypted, locked and
// private. Read asks AWS; Judge is a pure function of what Read returns.
package backend

import (
	"time"

	"github.com/takeover/takeover/internal/aws/cloud"
	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/git/history"
	"github.com/takeover/takeover/internal/state/statestore"
	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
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
	// Exposures holds git's view of each state in the working tree, unless GitGap says why not.
	Exposures map[string]history.Exposure
	GitGap    *result.Gap
	// Now is when the locks were read.
	Now time.Time
	// Commands spells the commands in the fixes.
	Commands statestore.Commands
}

// State is a state and what is known of its storage.
type State struct {
	tfstate.Stored
	statestore.Detail
	// Roots are the paths of all roots that claim it, in the run or not.
	Roots []string
	// Saved is, for an errored.tfstate, the newest state of its lineage that a root claims.
	Saved *State
	// Head is read only where a rule needs it.
	Head Setting[Head]
	// FileLock and TableLock are nil where no such lock is held or configured.
	FileLock, TableLock Setting[*Lock]
	// Table is the usable lock table that its backend names, if any.
	Table         *Table
	DigestDiffers Setting[bool]
}

// Head is what S3 says of a state's object.
type Head struct {
	// Key is the ARN of the KMS key that encrypts it, if one does.
	Key  string
	Size int64
}

// Lock is a held lock, as its holder wrote it.
type Lock struct {
	ID, Who, Operation string
	// Created is zero if it is not known.
	Created time.Time
}

// Key is a KMS key.
type Key struct {
	ARN, Region string
	// Status is KMS's key state, or keyGone.
	Status   string
	Deletion time.Time
}

const keyGone = "Gone"

// Expiry is an enabled lifecycle rule that deletes objects or their earlier versions.
type Expiry struct {
	ID, Prefix string
	// Tagged is set if it applies only to objects with certain tags.
	Tagged bool
	// Over and Under bound an object's size, where they are not 0.
	Over, Under int64
	// Days or Date says when the current version expires, if it does.
	Days int
	Date time.Time
	// Earlier versions expire after HistoryDays, if that is not 0, but for the newest Kept.
	HistoryDays, Kept int
}

// Setting is a value read from AWS. It means nothing if Fault is set.
type Setting[T any] struct {
	Value T
	Fault *cloud.Fault
}

// Position is the file and line of the first backend block that names a bucket or table, if any does.
type Position struct {
	File string
	Line int
}

// Bucket is a bucket that holds states.
type Bucket struct {
	// Credentials are those that read it.
	Credentials  shell.Credentials
	Name, Region string
	Position
	// Missing is set if the bucket does not exist; it then has no settings.
	Missing bool
	// Account is set if the bucket is known to belong to the credentials' account.
	Account string
	// caller is the account that read it, in which a table's name is looked up.
	caller string
	// Versioning is Enabled, Suspended, or empty if it never was enabled.
	Versioning Setting[string]
	// Encryption is the default algorithm, or empty if there is none.
	Encryption              Setting[string]
	PublicPolicy, PublicACL Setting[bool]
	Block, AccountBlock     Setting[PublicAccessBlock]
	Partition               string
	// Policy is the policy's text, or empty if there is none.
	Policy    Setting[string]
	Lifecycle Setting[[]Expiry]
	// DefaultKey is the KMS key of the default encryption, if it names one.
	DefaultKey string
	// Keys holds the keys that the bucket and its states use, by the name that they use.
	Keys map[string]Setting[Key]
}

// PublicAccessBlock is a public access block. Every setting is off if none is configured.
type PublicAccessBlock struct {
	BlockACLs, IgnoreACLs, BlockPolicy, RestrictBuckets bool
}

// Table is a DynamoDB table that a backend locks with.
type Table struct {
	Name, Region string
	Position
	// Credentials are those that read it.
	Credentials shell.Credentials
	Shape       Setting[TableShape]
	// States are the locations of the states that it locks.
	States []string
}

// TableShape says whether Terraform can lock with a table.
type TableShape int

// The shapes of a table.
const (
	TableMissing TableShape = iota
	TableWrongKey
	TableSound
)
