package pullrequest

import (
	"context"
	"fmt"
	"strings"
)

// CheckFilters refuses files that git would pass through a filter, such as git-crypt's. No filter is run, so they would
// be committed in clear. One that this clone has not configured counts too, since the repository still expects it.
func (b *Branch) CheckFilters(ctx context.Context, names ...string) error {
	var paths []byte
	for _, name := range names {
		paths = append(append(paths, b.fromTop(name)...), 0)
	}
	// An uncommitted change to .gitattributes can add a filter, but the branch keeps one that it removes.
	for _, source := range [][]string{nil, {"--cached"}} {
		output, err := b.run(ctx, call{args: append(append([]string{"check-attr"}, source...), "-z", "--stdin", "filter"), input: paths})
		if err != nil {
			return fmt.Errorf("%w: run git check-attr filter on the root's files to see why", err)
		}
		fields := strings.Split(string(output), "\x00")
		for ; len(fields) >= 3; fields = fields[3:] {
			if name, filter := fields[0], fields[2]; filter != "unspecified" && filter != "unset" && filter != "" {
				return fmt.Errorf("git's attributes send %s through the filter %q, which takeover does not run: "+
					"run without --branch, then commit the files with git", name, filter)
			}
		}
	}
	return nil
}
