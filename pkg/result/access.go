package result

import "time"

// Access says who can sign in to the account, and how. Its lists of users and
// providers are nil if they were not read.
type Access struct {
	// Root is nil if the account's summary was not read.
	Root *RootUser `json:"root,omitempty"`
	// ReportedAt is when IAM made the credential report, which gives passwords and MFA.
	ReportedAt time.Time `json:"reported_at,omitzero"`
	Users      []User    `json:"users,omitzero"`
	// OIDCProviders are the issuers that the account trusts, without https://.
	OIDCProviders []string   `json:"oidc_providers,omitzero"`
	CI            []Pipeline `json:"ci"`
	// Accounts takes the place of all but CI in a result that has [Scope.Accounts].
	Accounts []AccountAccess `json:"accounts,omitempty"`
}

// AccountAccess is the part of [Access] that belongs to one of several accounts.
type AccountAccess struct {
	Account       string    `json:"account"`
	Root          *RootUser `json:"root,omitempty"`
	ReportedAt    time.Time `json:"reported_at,omitzero"`
	Users         []User    `json:"users,omitzero"`
	OIDCProviders []string  `json:"oidc_providers,omitzero"`
}

// ByAccount returns Accounts, or else the one account's part under the given ID.
func (a *Access) ByAccount(only string) []AccountAccess {
	if len(a.Accounts) > 0 {
		return a.Accounts
	}
	return []AccountAccess{{Account: only, Root: a.Root, ReportedAt: a.ReportedAt, Users: a.Users, OIDCProviders: a.OIDCProviders}}
}

// RootUser is the account's root user.
type RootUser struct {
	MFA        bool `json:"mfa"`
	AccessKeys bool `json:"access_keys"`
	// Password is nil if IAM did not say.
	Password *bool `json:"password,omitempty"`
}

// User is one IAM user.
type User struct {
	Name string `json:"name"`
	// Console says whether the user has a password. It and MFA are nil if not known.
	Console *bool `json:"console,omitempty"`
	MFA     *bool `json:"mfa,omitempty"`
	Power   Power `json:"power"`
	// Through names the policies that give that power.
	Through []string `json:"through,omitempty"`
	// Notes say what may narrow or widen it, such as a boundary.
	Notes []string `json:"notes,omitempty"`
}

// Power is the most that a user's own and groups' policies allow.
type Power string

// The powers of a user.
const (
	PowerFull    Power = "full"
	PowerWrite   Power = "write"
	PowerNoWrite Power = "no-write"
	// PowerUnknown means that a policy was not read, and the others allow no write.
	PowerUnknown Power = "unknown"
)

// Pipeline is a way in which a CI file seems to sign in to AWS. It is inferred from the file's text.
type Pipeline struct {
	// File starts with its repository's name in a run over several.
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	SignIn   SignIn `json:"sign_in"`
	Evidence string `json:"evidence"`
}

// SignIn is how a pipeline gets its AWS credentials.
type SignIn string

// The ways to sign in.
const (
	SignInOIDC    SignIn = "oidc"
	SignInKey     SignIn = "key"
	SignInUnknown SignIn = "unknown"
)
