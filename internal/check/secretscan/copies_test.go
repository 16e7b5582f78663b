package secretscan_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

func TestCopiesJoinTheirSecretsGroup(t *testing.T) {
	value := generated("a")[:12] + `"&`
	copies := expand(strings.ReplaceAll(`{"a":«q VALUE»,"b":«q {"c":«q x VALUE»}»,"d":"«gzip ./run VALUE»","e":"«base64 ./run VALUE now»",`+
		`"f":«q DB_PASSWORD=VALUEz9 x»,"g":"postgres"}`, "VALUE", value), "")
	verdict := secretscan.Judge(secretscan.Input{States: []tfstate.Stored{
		stored(t, "a", stateText("a", database(value), resource("aws_db_instance.weak", `{"password":"postgres"}`))),
		stored(t, "b", stateText("b", resource("aws_instance.web", copies))),
	}})
	var got []string
	for _, s := range verdict.Secrets {
		got = append(got, fmt.Sprint(s.Attribute, " ", s.Group, " ", s.Kind))
	}
	want := []string{
		"password 1 database password", "password 2 database password", "a 1 database password", "b.c 1 database password",
		"d 1 database password", "e 1 database password", "f.DB_PASSWORD 3 database password",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestEncodedCopiesAreMasked(t *testing.T) {
	value := generated("a")
	verdict := judgeText(t, stateText("l", database(value)))
	texts := []string{hex.EncodeToString([]byte(value)), "gh" + "p_" + generated("in no state") + "abcd"}
	for _, prefix := range []string{"", "a", "a:", "ab:"} {
		texts = append(texts, base64.StdEncoding.EncodeToString([]byte(prefix+value+"!")))
	}
	for _, text := range texts {
		if got := verdict.Redact(text); len(got) > len("(secret)")+8 {
			t.Errorf("got %q", got)
		}
	}
}

func TestWhatUnpacksPastTheLimitIsAGap(t *testing.T) {
	layered := "PASSWORD=" + generated("a")
	for range 20 {
		layered = gzipped(layered)
	}
	for _, packed := range []string{gzipped(strings.Repeat(".", 5<<20)), layered} {
		if verdict := judgeText(t, stateText("l", resource("a_b.c", `{"x":"`+packed+`"}`))); len(verdict.Gaps) != 1 {
			t.Error(verdict.Gaps)
		}
	}
}

func TestASecretInATextIsTakenWholeAndOnce(t *testing.T) {
	value := generated("a")[:9] + "!7"
	for _, text := range []string{
		"A=1\r\nDB_PASSWORD=%s\r\n", `export PASSWORD="%s"; run`, "Server=db;Pwd=%s;Port=1", "a:\n  password: '%s' # old\n", "a: 1\n# password: %s\n",
		"run --password %s --fast", "URL=https://a:%s@example.com/\n", "a: &x %s\npassword: *x\n", `echo "PASSWORD=%s" >> .env`,
	} {
		verdict := judgeText(t, stateText("l", resource("a_b.c", `{"x":`+quote(fmt.Sprintf(text, value))+`}`)))
		if got := verdict.Redact(value); got != "(secret)" || len(verdict.Secrets) != 1+strings.Count(text, "&x") {
			t.Errorf("%q: %s, at %s", text, got, attributesOf(verdict))
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, text := range []string{"password=", "a: b\n- c", "=:\"'", "x token: \"", gzipped("pw='"), "a: &a [*a]\nb: 1", "a: 1\n#"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := generated("a")
		verdict := judgeText(t, stateText("l", database(value), resource("a_b.c", `{"x":`+quote(text+value)+`,"y":`+quote(text)+`}`, "y")))
		if strings.Contains(printed(verdict), value) {
			t.Error("the secret was printed")
		}
	})
}
