package result

import "time"

// Secret is one place where a secret sits or sat. It never holds the value.
type Secret struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Kind says what the secret is, such as "AWS secret access key".
	Kind    string `json:"kind"`
	Address string `json:"address"`
	// Attribute is the full path to the value, into nested JSON.
	Attribute string       `json:"attribute"`
	Source    SecretSource `json:"source"`
	State     string       `json:"state,omitempty"`
	File      string       `json:"file,omitempty"`
	// Line is set for code and variable files; in history it is the line at Commit.
	Line int `json:"line,omitempty"`
	// Tracked says whether git tracks a file of the working tree. It is nil outside a git repository.
	Tracked *bool `json:"tracked,omitempty"`
	// Commit is the full hash of the first commit to hold the value there.
	Commit string `json:"commit,omitempty"`
	// Author and Date are those of Commit. Author is a name, never an address.
	Author string    `json:"author,omitempty"`
	Date   time.Time `json:"date,omitzero"`
	// LastCommit is the newest commit, on any ref, whose tree holds the value there.
	LastCommit string    `json:"last_commit,omitempty"`
	LastDate   time.Time `json:"last_date,omitzero"`
	// OnRemote says whether a remote branch reaches a commit that holds the
	// value there, as of the last fetch. It is nil if the clone knows no remote branch.
	OnRemote *bool `json:"on_remote,omitempty"`
	// GitPath is File from the top of its git repository.
	GitPath string `json:"git_path,omitempty"`
	// Status sums up Live and Replaced. A value that merely sits in today's state has none.
	Status SecretStatus `json:"status,omitempty"`
	// Live is true if the leaked value is still in use, false only if its
	// issuer says so, and nil if that is not known.
	Live *bool `json:"live,omitempty"`
	// KeyActive means that IAM reports the value's access key as active.
	KeyActive bool `json:"key_active,omitempty"`
	// Replaced means that today's state holds another value in that place,
	// which is no proof that the old one was revoked.
	Replaced bool `json:"replaced"`
	// Evidence is the reason for Live and Replaced.
	Evidence string `json:"evidence,omitempty"`
	// Version is the first of the state's older versions in S3 to hold the value there; empty for today's.
	Version string `json:"version,omitempty"`
	// Accepted is the reason recorded in the config, which keeps the row from --fail-on.
	Accepted string `json:"accepted,omitempty"`
	// Group is shared by all copies of one value.
	Group  int    `json:"group"`
	Rotate string `json:"rotate"`
	// Repository is the one of [Scope.Repositories] to which the paths are relative.
	Repository string `json:"repository,omitempty"`
}

// SecretStatus says whether a leaked value still works.
type SecretStatus string

// The statuses of a secret.
const (
	// SecretLive is in a state of today, or active according to its issuer.
	SecretLive SecretStatus = "live"
	// SecretReplaced has given way to another value, and may still work.
	SecretReplaced SecretStatus = "replaced"
	// SecretRevoked is inactive or deleted, according to its issuer.
	SecretRevoked SecretStatus = "revoked"
	// SecretUnknown has no evidence either way.
	SecretUnknown SecretStatus = "unknown"
)

// SecretSource is the kind of place where a secret was found.
type SecretSource string

// The sources of a secret.
const (
	SourceState   SecretSource = "state"
	SourceHistory SecretSource = "history"
	SourceFile    SecretSource = "file"
)

// Credential is one IAM access key.
type Credential struct {
	User string `json:"user"`
	// Key is the last four characters of the key's ID, after an ellipsis.
	Key     string    `json:"key"`
	Active  bool      `json:"active"`
	Created time.Time `json:"created,omitzero"`
	// LastUsed is zero if the key was never used, or if LastUseUnknown is set.
	LastUsed       time.Time `json:"last_used,omitzero"`
	LastUseUnknown bool      `json:"last_use_unknown,omitempty"`
	Account        string    `json:"account,omitempty"`
	// Address and State are set when a state holds the key.
	Address string `json:"address,omitempty"`
	State   string `json:"state,omitempty"`
	// Repository is the one of [Scope.Repositories] to which the paths are relative.
	Repository string `json:"repository,omitempty"`
}
