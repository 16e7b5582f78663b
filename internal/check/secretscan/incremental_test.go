package secretscan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/secrets"
)

// Whatever was searched before, a version must give what it gives when it is searched whole.
func TestSkippingResourcesChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	value := func() string { return fmt.Sprintf("q7Zr%dLm2Xv9Kp4Tw8", random.IntN(6)) }
	makers := []func() (string, string){
		func() (string, string) { return "aws_db_instance", `{"password":"` + value() + `"}` },
		func() (string, string) { return "aws_instance", `{"tags":{"Note":"` + value() + `"}}` },
		func() (string, string) {
			return "aws_iam_access_key", `{"id":"k","user":"ci","secret":"` + value() + `"}`
		},
		func() (string, string) {
			return "aws_iam_user", fmt.Sprintf(`{"arn":"arn:aws:iam::11112222333%d:user/ci"}`, random.IntN(5)/4)
		},
		func() (string, string) { return "aws_sqs_queue", `{"name":"a\\\"}],{","resources":[{}]}` },
	}
	var resources []string
	revised, skipped := incrementalScanner{searcher: secrets.NewSearcher()}, 0
	for n := range 600 {
		kind, attributes := makers[random.IntN(len(makers))]()
		at := random.IntN(len(resources) + 1)
		resources = slices.Insert(resources, at, fmt.Sprintf(
			`{"mode":"managed","type":%q,"name":"r%d","provider":"provider.aws","instances":[{"attributes":%s}]}`, kind, n%40, attributes))
		if len(resources) > 12 {
			at = random.IntN(10)
			resources = slices.Delete(resources, at, at+1+random.IntN(3))
		}
		separator := []string{",", ",\r\n  ", ",", ",", ",", " ", ",,"}[random.IntN(7)]
		text := `{"version":4,"serial":1,"lineage":"l","outputs":{"resources":{"value":[]},"password":{"value":"` + value() + `"}},"resources": [ ` + strings.Join(resources, separator) + ` ]}`
		if n%17 == 0 {
			text = text[:random.IntN(len(text))]
		}
		_, got, _, err := revised.search(append(revised.buffer()[:0], text...))
		_, want, _, wantErr := (&incrementalScanner{searcher: secrets.NewSearcher()}).searchWhole([]byte(text))
		if !slices.Equal(got, want) || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("version %d: %d secrets and %v, want %d and %v", n, len(got), err, len(want), wantErr)
		}
		skipped += len(revised.last) - len(partsToParse(revised.last))
	}
	if skipped == 0 {
		t.Error("nothing was ever skipped")
	}
}
