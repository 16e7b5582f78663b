package secretscan_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/takeover/takeover/internal/check/secretscan"
)

func TestRedact(t *testing.T) {
	a, awkward := generated("a"), `p"w ${x}&`+generated("b")[:6]
	var resources []string
	for i, value := range []string{a, a[20:] + "tail", awkward, "postgres", "app", "prod-db", "111122223333", "hunter2"} {
		resources = append(resources, resource(fmt.Sprint("aws_db_instance.d", i), `{"password":`+quote(value)+`}`))
	}
	verdict := judgeText(t, stateText("l", resources...))
	const plain = "arn:aws:rds:eu-west-1:111122223333:db:prod-db-postgres-app"
	for text, want := range map[string]string{
		"":                                 "",
		plain:                              plain,
		"x" + a + "y" + a:                  "x(secret)y(secret)",
		a + "tail.":                        "(secret).",
		"is hunter2":                       "is (secret)",
		fmt.Sprintf("a.b[%q]", awkward):    `a.b["(secret)"]`,
		quote(awkward):                     `"(secret)"`,
		`p\"w $${x}&` + generated("b")[:6]: "(secret)",
	} {
		if got := verdict.Redact(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := (secretscan.Verdict{}).Redact(a); got != a {
		t.Error(got)
	}
}

func printed(value any) string {
	asJSON, _ := json.Marshal(value)
	var all strings.Builder
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		fmt.Fprintf(&all, verb, value)
	}
	return all.String() + string(asJSON)
}

func TestNoValueIsPrinted(t *testing.T) {
	check := rapid.Custom(func(t *rapid.T) string {
		return generated(rapid.String().Draw(t, "seed"))[:16] + rapid.StringMatching(`[ -~é]{0,12}`).Draw(t, "tail") + "z"
	})
	for seed := range 200 {
		value := check.Example(seed)
		copied := resource("aws_lambda_function.f", `{"variables":{`+quote(value)+`:{"password":"pw"}}}`)
		keyed := strings.Replace(copied, `{"attributes"`, `{"index_key":`+quote(value)+`,"attributes"`, 1)
		text := stateText("l", database(value), keyed)
		verdict := judgeText(t, text)
		shown := printed(verdict)
		if seed == 0 {
			history := scanned(t, text)
			shown += printed(history) + printed(secretscan.Judge(secretscan.Input{History: history}))
		}
		if len(verdict.Secrets) != 2 || strings.Contains(shown, value[:8]) {
			t.Fatalf("seed %d: %s", seed, shown)
		}
	}
}
