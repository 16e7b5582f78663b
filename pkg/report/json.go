package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/internal/report/sarif"
	"github.com/takeover/takeover/pkg/result"
)

func encodeJSON(original *result.Document, _ Options) (string, error) {
	doc := *original
	if doc.Gaps == nil {
		doc.Gaps = []result.Gap{}
	}
	return indentedJSON(doc)
}

func indentedJSON[T result.Document | driftctlScan | sarif.Log](doc T) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(doc); err != nil {
		return "", err
	}
	// JSON is read in terminals too, and the encoder lets C1 controls and bidi
	// marks through. Their escapes decode to the same values.
	var out strings.Builder
	out.Grow(encoded.Len())
	for _, r := range encoded.String() {
		if r == '\n' || !page.Hidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String(), nil
}
