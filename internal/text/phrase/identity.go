package phrase

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// releasedKinds has a line for each kind that release 632340a had: the kind, a tab, and the text that
// it hashed into IDs, which users have stored. The file is never edited, and new kinds are not added.
//
//go:embed released.tsv
var releasedKinds string

var released = sync.OnceValue(func() map[Kind]string {
	formats := map[Kind]string{}
	for line := range strings.Lines(releasedKinds) {
		kind, format, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t")
		formats[Kind(kind)] = strings.Trim(format, "`")
	}
	return formats
})

// identify returns the text that stands for a kind and its values in an ID.
func identify(kind Kind, values []any) string {
	if format, ok := released()[kind]; ok {
		return fmt.Sprintf(format, values...)
	}
	// "of" is one of the words after which a run over several repositories looks for a repository's name.
	identity := string(kind)
	for _, value := range values {
		identity += fmt.Sprint(" of ", value)
	}
	return identity
}

func countIdentity(kind Kind, n int) string {
	noun, ok := released()[kind]
	if !ok {
		noun = string(kind)
	}
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
