package result

// Policy is an IAM policy document, with IAM's own keys.
type Policy struct {
	Version   string      `json:"Version"`
	Statement []Statement `json:"Statement"`
}

// Statement allows some actions on some resources.
type Statement struct {
	Sid      string   `json:"Sid"`
	Effect   string   `json:"Effect"`
	Action   []string `json:"Action"`
	Resource []string `json:"Resource"`
	// Condition holds values by operator and key.
	Condition map[string]map[string]string `json:"Condition,omitempty"`
}
