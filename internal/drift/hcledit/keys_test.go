package hcledit

import "testing"

func TestNoAccessKeyIDIsWritten(t *testing.T) {
	const id = "AK" + "IAZZZZZZZZZZZZ2345"
	const tags, code = `  tags = { a = "b" }`, `{"tags":{"a":"b"}}`
	described := `{"tags":{"a":"b","` + id + `":"ci"}}`
	run(t, []example{
		{name: "in a value", files: resource(tags), code: code, cloud: `{"tags":{"a":"` + id + `"}}`, paths: "tags.a", manual: "By hand"},
		{name: "in a key", files: resource(tags), code: code, cloud: described, paths: "tags." + id, manual: "By hand"},
		{
			name: "ignored", code: code, cloud: described, paths: "tags." + id, ignore: "for " + id,
			files: resource(tags + "«→\n\n  lifecycle {\n    # takeover: for …2345\n    ignore_changes = [tags]\n  }»"),
		},
	})
}
