package result_test

import (
	"reflect"
	"testing"

	"github.com/takeover/takeover/pkg/result"
)

// Programs may compare these or use them as keys, so none can gain a list.
func TestReleasedRowsStayComparable(t *testing.T) {
	for _, row := range []reflect.Type{
		reflect.TypeFor[result.Actor](), reflect.TypeFor[result.Check](), reflect.TypeFor[result.Credential](),
		reflect.TypeFor[result.Gap](), reflect.TypeFor[result.Import](), reflect.TypeFor[result.Lead](), reflect.TypeFor[result.Pipeline](),
		reflect.TypeFor[result.Provider](), reflect.TypeFor[result.Reference](), reflect.TypeFor[result.Resource](), reflect.TypeFor[result.RootUser](),
		reflect.TypeFor[result.Secret](), reflect.TypeFor[result.State](), reflect.TypeFor[result.Type](),
	} {
		if !row.Comparable() {
			t.Errorf("%v is no longer comparable", row)
		}
	}
}
