package manual

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	programs  = `(?:terraform|tofu|terragrunt|takeover)`
	takeovers = `takeover (?:access|audit|backend|backup|decide|drift|import|inventory|policy|roots|secrets)`
)

// handSpelled matches a text that holds a command to paste. One that only names a command, as in "what terraform
// init gets" or "takeover roots says why", is prose.
var handSpelled = regexp.MustCompile(`\baws [a-z][a-z0-9]+ [a-z]+-[a-z-]+|` +
	`\n[ #]*(?:aws|` + programs + `) [a-z]+(?: -|$|\n)|` +
	"\\b[Rr]un `?(?:(?:terraform|tofu|terragrunt) [a-z]+|" + takeovers + `)\b|` +
	programs + ` -chdir`)

// aboutNoRun are the declarations that hold help outside a command's own.
var aboutNoRun = []string{"decideForms", "runDemo", "surveyFlags"}

// TestCommandsAreBuiltInOnePlace keeps every command that is printed for a run in internal/text/shell, which gives it the
// run's credentials and scope. Help and a rule's general text are about no run.
func TestCommandsAreBuiltInOnePlace(t *testing.T) {
	for _, top := range []string{"../../../internal", "../../../pkg"} {
		err := filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() && slices.Contains([]string{"shell", "manual", "extras", "testdata"}, entry.Name()) {
				return cmp.Or(err, fs.SkipDir)
			}
			if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return nil
			}
			for _, found := range spelledByHand(t, name, nil) {
				t.Errorf("%s: build this command with internal/text/shell", found)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestHandSpelledCommandsAreFound(t *testing.T) {
	for expression, want := range map[string]int{
		`shell.Command("aws", "iam", "get-user")`:              1,
		`append([]string{"terraform"}, words...)`:              1,
		`"takeover " + command`:                                1,
		`"Delete it:\n  takeover decide --batch 1"`:            1,
		`"restore it with aws s3api restore-object"`:           1,
		`"run terraform plan in its root"`:                     1,
		`"give the settings that terraform init gets"`:         0,
		`shell.Command("git", "log")`:                          0,
		`cobra.Command{Example: "\n  takeover audit --drift"}`: 0,
	} {
		if got := spelledByHand(t, "example.go", []byte("package p\nvar _ = "+expression)); len(got) != want {
			t.Errorf("%s: found %q", expression, got)
		}
	}
}

// spelledByHand returns the commands in a file, which is read unless its source is given.
func spelledByHand(t *testing.T, name string, source []byte) (found []string) {
	t.Helper()
	files := token.NewFileSet()
	var given any
	if source != nil {
		given = source
	}
	file, err := parser.ParseFile(files, name, given, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	report := func(node ast.Node, is bool) {
		if is {
			found = append(found, files.Position(node.Pos()).String()+": "+textOf(node))
		}
	}
	isProgram := regexp.MustCompile(`^(?:aws|` + programs + `)$`).MatchString
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			return !slices.Contains(aboutNoRun, node.Names[0].Name)
		case *ast.FuncDecl:
			return !slices.Contains(aboutNoRun, node.Name.Name)
		case *ast.CompositeLit:
			kind, _ := node.Type.(*ast.SelectorExpr)
			return kind == nil || !slices.Contains([]string{"Command", "Rule"}, kind.Sel.Name)
		case *ast.CallExpr:
			if first := firstWord(node); first != nil {
				report(first, isProgram(textOf(first)))
			}
		case *ast.BinaryExpr:
			// "terraform " starts the messages about what takeover itself ran.
			report(node.X, slices.Contains([]string{"aws ", "takeover ", "tofu "}, textOf(node.X)))
		case *ast.BasicLit:
			report(node, handSpelled.MatchString(textOf(node)))
		}
		return true
	})
	return found
}

// firstWord returns the first word of a call that joins words, or nil.
func firstWord(call *ast.CallExpr) ast.Expr {
	if len(call.Args) == 0 {
		return nil
	}
	if list, isList := call.Args[0].(*ast.CompositeLit); isList && len(list.Elts) > 0 && len(call.Args) > 1 {
		if function, _ := call.Fun.(*ast.SelectorExpr); function == nil || function.Sel.Name != "Contains" {
			return list.Elts[0]
		}
	}
	if function, _ := call.Fun.(*ast.SelectorExpr); function != nil && function.Sel.Name == "Command" {
		return call.Args[0]
	}
	return nil
}

// textOf returns the value of a string literal, and nothing for another node.
func textOf(node ast.Node) string {
	literal, _ := node.(*ast.BasicLit)
	if literal == nil || literal.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}
