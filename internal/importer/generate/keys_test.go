package generate_test

import (
	"testing"

	"github.com/takeover/takeover/internal/importer/generate"
)

func TestNoAccessKeyIDIsWritten(t *testing.T) {
	const id = "AK" + "IAZZZZZZZZZZZZ2345"
	got := run(t, &fake{
		types: map[string]map[string]field{"aws_thing": {"tags": {}, "variables": {}, "policy": {}}},
		live: map[string]values{"aws_thing.x": {
			"tags": values{id: "ci", "Team": "ops"}, "variables": values{"ID": id},
			"policy": `{"Statement":[{"Sid":"Not ` + id + `"}]}`,
		}},
	}, generate.Job{})["aws_thing.x"]
	expect(t, got, `Team = "ops"`, `"Not TAKEOVER_PLACEHOLDER"`, `ignore_changes = [policy, tags, variables["ID"]]`, "!"+id)
}
