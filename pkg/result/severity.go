package result

import "slices"

// Severity is how urgent a row is.
type Severity string

// The severities, least urgent first.
const (
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// Rank orders severities from 1 for [Low] to 4 for [Critical]; any other value is 0.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Low, Medium, High, Critical}, s) + 1
}
