package hclfile

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestScannerAgreesWithTheLexer(t *testing.T) {
	pieces := []string{
		"(", ")", "[", "]", "{", "}", `"`, `"`, "${", "%{", "${~", "$${", "%%{", "$", "%", `\`, `\"`, "\n", "\r\n", " ",
		"<<E\n", "<<-E\r\n", "\nE\n", "\n  E \r\n", "E", "#", "//", "/*", "*/", "a-b", "é", "1", "1.5e-3", "e", ".", "-",
		"+", "*", "/", "<", ">", "=", "!", "&&", "||", "?", ":", ",",
	}
	skipped := []hclsyntax.TokenType{hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenEOF}
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 30_000 {
		var source []byte
		for range 1 + random.IntN(14) {
			source = append(source, pieces[random.IntN(len(pieces))]...)
		}
		source = append(source, " \n"...)
		tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos)
		var want, got []hclsyntax.TokenType
		for _, token := range tokens {
			switch {
			case token.Type == hclsyntax.TokenComment && strings.HasSuffix(string(token.Bytes), "\n"):
				want = append(want, hclsyntax.TokenNewline)
			case token.Type == hclsyntax.TokenDoubleColon:
				want = append(want, hclsyntax.TokenColon, hclsyntax.TokenColon)
			case token.Type == hclsyntax.TokenComment || token.Type == hclsyntax.TokenQuotedNewline:
			case !slices.Contains(skipped, token.Type):
				want = append(want, token.Type)
			}
		}
		if slices.Contains(want, hclsyntax.TokenInvalid) {
			continue
		}
		s := &scanner{source: source}
		for kind, _ := s.next(); kind != hclsyntax.TokenEOF; kind, _ = s.next() {
			if kind != '~' { // The lexer makes it a part of the token before.
				got = append(got, kind)
			}
		}
		want = slices.DeleteFunc(want, func(kind hclsyntax.TokenType) bool { return kind == hclsyntax.TokenBitwiseNot })
		compared++
		if !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %v\nwant %v", source, got, want)
		}
	}
	if compared < 10_000 {
		t.Errorf("only %d inputs were compared", compared)
	}
}

func TestLongNumberIsRefused(t *testing.T) {
	file := Parse([]byte("a = 1\nb = "+strings.Repeat("9", 1<<20)), "a.tf")
	if !file.Broken() || file.Problems[0].Line != 2 {
		t.Errorf("got %v", file.Problems)
	}
}

func TestDeepJSONIsRefused(t *testing.T) {
	deep := strings.Repeat("[", 3000) + strings.Repeat("]", 3000)
	for value, refused := range map[string]bool{deep: true, `"${` + deep + `}"`: true, `"\"` + deep + `${a}"`: false} {
		file := ParseJSON([]byte("{\n\"a\": "+value+"}"), "a.tf.json", Schema{})
		if file.Broken() != refused || refused && file.Problems[0] != (Problem{2, tooDeep, tooDeepFix}) {
			t.Errorf("%.5s: got %v", value, file.Problems)
		}
	}
}

// BenchmarkRefusal refuses 2 MB of code whose last line nests too deep.
func BenchmarkRefusal(b *testing.B) {
	source := []byte("a = [" + strings.Repeat("1,", 1<<20) + "]\nb = " + strings.Repeat("[", 5000))
	b.ReportAllocs()
	for b.Loop() {
		if !Parse(source, "a.tf").Broken() {
			b.Fatal("it was parsed")
		}
	}
}
