package hcledit

import (
	"strings"
	"testing"

	"github.com/takeover/takeover/pkg/result"
)

func TestAValueToPasteIsNoTemplate(t *testing.T) {
	for _, code := range []string{`null`, `"old"`} {
		got := instruction(result.AttributeChange{Path: "description", Code: []byte(code), Cloud: []byte(`"${a} %{b}"`)})
		if !strings.Contains(got, `"$${a} %%{b}"`) {
			t.Errorf("got %s", got)
		}
	}
}
