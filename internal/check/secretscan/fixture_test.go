package secretscan_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/state/tfstate"
	"github.com/takeover/takeover/pkg/result"
)

// generated returns a secret of 32 characters that is the same in every run.
func generated(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return strings.NewReplacer("-", "x", "_", "Y").Replace(base64.RawURLEncoding.EncodeToString(sum[:24]))
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// resource spells one resource of a state. Each mark is a dotted path.
func resource(address, attributes string, marks ...string) string {
	var paths []string
	for _, mark := range marks {
		paths = append(paths, `[{"type":"get_attr","value":"`+strings.ReplaceAll(mark, ".", `"},{"type":"get_attr","value":"`)+`"}]`)
	}
	resourceType, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"provider":"provider.aws","instances":[{"attributes":%s,"sensitive_attributes":[%s]}]}`,
		resourceType, name, attributes, strings.Join(paths, ","))
}

func stateText(lineage string, resources ...string) string {
	return `{"version":4,"terraform_version":"1.9.0","serial":1,"lineage":"` + lineage + `","outputs":{},"resources":[` + strings.Join(resources, ",") + `]}`
}

func stored(tb testing.TB, root, text string) tfstate.Stored {
	tb.Helper()
	state, err := tfstate.Parse([]byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return tfstate.Stored{Row: result.State{Location: "s3://states/" + root, Root: root, Workspace: "default", Status: result.StateRead}, State: state}
}

func database(password string) string {
	return resource("aws_db_instance.main", `{"password":`+quote(password)+`}`)
}
