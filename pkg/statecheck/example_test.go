package statecheck_test

import (
	"context"
	"fmt"
	"log"

	"github.com/takeover/takeover/pkg/statecheck"
)

func ExampleBackends() {
	doc, err := statecheck.Backends(context.Background(), statecheck.Options{Dir: "testdata/repo", Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	worst := doc.Findings[0]
	fmt.Println(worst.Rule, worst.Severity)
	// Output: backend.local high
}
