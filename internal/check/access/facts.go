package access

import (
	"time"

	"github.com/takeover/takeover/internal/aws/iampolicy"
	"github.com/takeover/takeover/pkg/result"
)

// Account is what IAM says of who can sign in. The zero Account means that IAM was not read.
type Account struct {
	ID string
	// Root is nil if it was not read.
	Root *result.RootUser
	// RootKeys are the root user's keys that the credential report calls active.
	RootKeys   []RootKey
	ReportedAt time.Time
	// Users is nil if none could be read.
	Users []User
	// Groups are by name, and Policies, which are the managed ones, by ARN. What was not read is absent.
	Groups   map[string]Grants
	Policies map[string]iampolicy.Document
	Roles    []Role
	// Providers are the OIDC issuers, or nil if they were not read.
	Providers []string
	Gaps      []result.Gap
}

// RootKey is an access key of the root user. LastUsed is zero if it was never used.
type RootKey struct{ Created, LastUsed time.Time }

// User is an IAM user.
type User struct {
	Name, ARN string
	Created   time.Time
	Login
	Grants
	Groups []string
	// Boundary is the ARN of its permissions boundary.
	Boundary string
	// Unlisted means that only the credential report shows the user, so its policies are not known.
	Unlisted bool
}

// Login says whether a user has a password and an MFA device. What is not known is nil.
type Login struct{ Password, MFA *bool }

// Grants are the policies of a user or group.
type Grants struct {
	// Inline holds a nil Document for a policy that could not be read.
	Inline map[string]iampolicy.Document
	// Attached are ARNs.
	Attached []string
}

// Role is an IAM role with its trust policy.
type Role struct {
	Name  string
	Trust iampolicy.Document
}
