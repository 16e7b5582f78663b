package html

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/takeover/takeover/pkg/result"
)

const hostile = `</script></style></title><script>window.ran=1</script>"'><img src=x onerror="window.ran=1">` +
	`<a href="javascript:window.ran=1">x</a><!--` + "\u202e\u2028\x00"

// fill sets every string that v can reach, and gives every list two entries.
func fill(v reflect.Value, depth int) {
	if !v.CanSet() || depth > 8 {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		v.SetString(hostile)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth+1)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), depth+1)
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		v.SetBytes([]byte(`"</script><img src=x onerror=window.ran=1>"`))
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), depth+1)
		fill(v.Index(1), depth+1)
	}
}

func hostileDocument() *result.Document {
	var doc result.Document
	fill(reflect.ValueOf(&doc).Elem(), 0)
	doc.Resources[0].Status, doc.Resources[1].Account = result.Unmanaged, "other"
	doc.Coverage.OtherProviders = map[string]int{hostile: 1}
	doc.Graph.Groups, doc.Graph.Nodes[1].ID = doc.Graph.Groups[:1], "other"
	doc.Graph.Groups[0].Parent, doc.Graph.Edges[0].To = "", "other"
	return &doc
}

// estate is an audit in which the status, service, region and account cycle by 2, 3, 5 and 7.
func estate(size int) *result.Document {
	doc := &result.Document{
		GeneratedAt: time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC),
		Scope:       result.Scope{Checks: []result.Check{{Name: result.CheckInventory, Outcome: result.Complete}}},
		Findings:    []result.Finding{}, Secrets: []result.Secret{},
		Coverage: &result.Coverage{Managed: size / 2, Unmanaged: size / 2, Percent: 50},
	}
	for i := range size {
		doc.Resources = append(doc.Resources, result.Resource{
			Status: []result.Status{result.Managed, result.Unmanaged}[i%2], Type: []string{"aws_subnet", "aws_sqs_queue", "aws_db_instance"}[i%3],
			Region: fmt.Sprint("region-", i%5), Account: fmt.Sprint("account-", i%7),
			ID: fmt.Sprintf("id-%05d", i), Name: fmt.Sprint("Name ", i), Address: fmt.Sprintf("module.app.aws_thing.each[%d]", i),
		})
	}
	return doc
}

func mustRender(t testing.TB, doc *result.Document) string {
	t.Helper()
	text, err := Render(doc, false)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
