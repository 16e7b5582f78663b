package inventory_test

import (
	"context"
	"fmt"
	"log"

	"github.com/takeover/takeover/pkg/inventory"
)

func ExampleRun() {
	doc, err := inventory.Run(context.Background(), inventory.Options{Dir: "testdata/repo", Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range doc.Resources {
		fmt.Println(row.Status, row.Address, row.Region)
	}
	for _, gap := range doc.Gaps {
		fmt.Println("gap:", gap.Reason)
	}
	// Output:
	// unchecked aws_sns_topic.alerts eu-west-1
	// gap: --offline was given
}
