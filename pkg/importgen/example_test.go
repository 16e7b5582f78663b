package importgen_test

import (
	"fmt"

	"github.com/takeover/takeover/pkg/importgen"
	"github.com/takeover/takeover/pkg/result"
)

func ExampleBlocks() {
	rows := []result.Resource{
		{Status: result.Unmanaged, Type: "aws_security_group", ID: "sg-0abc", Name: "legacy-app", Region: "us-east-1"},
		{Status: result.Unmanaged, Type: "aws_sqs_queue", ID: "https://sqs.eu-west-1.amazonaws.com/123456789012/jobs", Region: "eu-west-1"},
	}
	output := importgen.Blocks(rows, importgen.Options{
		Providers: []importgen.Provider{{Region: "us-east-1"}, {Alias: "eu", Region: "eu-west-1"}},
	})
	fmt.Print(string(output.HCL))
	// Output:
	// # Named "legacy-app" in AWS.
	// import {
	//   to = aws_security_group.legacy_app
	//   id = "sg-0abc"
	// }
	//
	// import {
	//   to       = aws_sqs_queue.jobs
	//   id       = "https://sqs.eu-west-1.amazonaws.com/123456789012/jobs"
	//   provider = aws.eu
	// }
}
