package result_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/takeover/takeover/pkg/result"
)

func ExampleDocument() {
	saved := `{"schema_version": 1, "findings": [{"rule": "backend.versioning", "severity": "high"}], "gaps": []}`
	var doc result.Document
	if err := json.Unmarshal([]byte(saved), &doc); err != nil {
		log.Fatal(err)
	}
	for _, finding := range doc.Findings {
		fmt.Println(finding.Rule, finding.Severity.Rank() >= result.Medium.Rank())
	}
	// Output: backend.versioning true
}
