package cloud

import "strings"

// The reasons for which a role, and all its policies, are AWS's own.
const (
	ServiceLinked  = "a service-linked role"
	IdentityCenter = "made by IAM Identity Center"
)

// StockRole says why the IAM role with this path and name is AWS's own, if it is.
func StockRole(path, name string) string {
	switch {
	case strings.HasPrefix(path, "/aws-service-role/"):
		return ServiceLinked
	case strings.HasPrefix(path, "/aws-reserved/"):
		return IdentityCenter
	case name == "OrganizationAccountAccessRole", name == "AWSControlTowerExecution", strings.HasPrefix(name, "stacksets-exec-"):
		return "made by AWS Organizations"
	}
	return ""
}
