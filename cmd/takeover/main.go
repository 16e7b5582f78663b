// Command takeover audits an inherited Terraform repository and AWS account.
package main

import (
	"os"

	"github.com/takeover/takeover/internal/cli"
	"github.com/takeover/takeover/internal/cli/interrupt"
	"github.com/takeover/takeover/internal/plan/scratch"
)

func main() {
	ctx := interrupt.Context()
	scratch.Sweep(os.TempDir())
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
