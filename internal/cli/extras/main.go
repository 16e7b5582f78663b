// Command extras writes the completions and man pages of a release archive.
// It is a program of its own since cobra/doc reaches text/template, which would triple the size of takeover.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/takeover/takeover/internal/cli"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: extras DIRECTORY VERSION")
		os.Exit(2)
	}
	if err := write(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "extras:", err)
		os.Exit(1)
	}
}

// write dates the pages by SOURCE_DATE_EPOCH, if that is set.
func write(dir, version string) error {
	completions, man := filepath.Join(dir, "completions"), filepath.Join(dir, "man")
	if err := errors.Join(os.MkdirAll(completions, 0o755), os.MkdirAll(man, 0o755)); err != nil {
		return err
	}
	root := cli.Command()
	root.DisableAutoGenTag = true
	root.InitDefaultVersionFlag()
	escapeHelp(root)
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "takeover.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_takeover")),
		root.GenFishCompletionFile(filepath.Join(completions, "takeover.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "takeover.ps1")),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "takeover " + version, Manual: "takeover manual"}, man),
	)
}

var markdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "#", `\#`, "[", `\[`)

// escapeHelp keeps help as it is written, since cobra/doc reads it as Markdown.
func escapeHelp(cmd *cobra.Command) {
	cmd.Long = markdown.Replace(cmd.Long)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = markdown.Replace(flag.Usage) })
	for _, child := range cmd.Commands() {
		escapeHelp(child)
	}
}
