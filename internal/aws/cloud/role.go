package cloud

import "regexp"

var roleARN = regexp.MustCompile(`^arn:aws[a-z-]*:iam::(\d{12}):role/(?:[\w+=,.@-]+/)*[\w+=,.@-]{1,64}$`)

// IsAccount reports whether text is an account's ID.
func IsAccount(text string) bool { return accountID.MatchString(text) }

// RoleARN spells the ARN of a role, whose name may start with its path.
func RoleARN(partition, account, name string) string {
	return "arn:" + partition + ":iam::" + account + ":role/" + name
}

// AccountOfRole returns the account in a role's ARN, or "" for any other text, wildcards included.
func AccountOfRole(arn string) string {
	if parts := roleARN.FindStringSubmatch(arn); parts != nil {
		return parts[1]
	}
	return ""
}
