package cli

import (
	"github.com/spf13/cobra"

	"github.com/takeover/takeover/internal/audit"
	"github.com/takeover/takeover/internal/aws/index"
)

func listingFlag(cmd *cobra.Command, o *audit.Options) {
	cmd.Flags().Func("listing",
		"list from an `index`, not from each service: config:AGGREGATOR or explorer[:VIEW_ARN]", func(text string) error {
			source, err := index.Parse(text)
			o.Index = &source
			return err
		})
}
