package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/report/page"
	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/pkg/result"
)

// run returns the base of the report's commands. On a terminal they start in the run's directory,
// and in a file at the repository's top.
func (v view) run(command string) shell.Run {
	scope := v.Scope
	if scope.Arguments == nil {
		scope.Arguments = v.likelyArguments(command)
	}
	if v.typed {
		return shell.Of(scope).Typed()
	}
	return shell.Of(scope)
}

// likelyArguments guesses the arguments of a result that records none, such as an older or a redacted one.
func (v view) likelyArguments(command string) (arguments []result.Argument) {
	// So few regions were most likely chosen, since the default is every enabled one. Only a listing needs them.
	if n := len(v.Scope.Regions); n > 0 && n <= namedRegions && shell.Carries(command, "--type") {
		arguments = append(arguments, result.Argument{Flag: "--region", Value: strings.Join(v.Scope.Regions, ",")})
	}
	if v.Scope.Offline {
		arguments = append(arguments, result.Argument{Flag: "--offline"})
	}
	return arguments
}

// command returns a takeover command that looks at what the run did.
func (v view) command(name string, words ...string) string {
	return v.run(name).Takeover(name, words...)
}

// importCommand returns the import command for the likeliest root and account of the resources.
// An import works on one account.
func (v view) importCommand(rows []result.Resource, words ...string) string {
	account := largestFirst(groupBy(rows, func(r result.Resource) string { return r.Account }))[0][0].Account
	root := v.largestRoot(account)
	run := v.run("import").InAccount(account).OnRoot(root, root, "").Without("--root")
	return run.Takeover("import", append([]string{"--root", root}, words...)...)
}

// largestRoot returns the root that manages the most in an account, or else the most in all.
func (v view) largestRoot(account string) string {
	held := map[string]int{}
	for i := range v.Resources {
		if r := &v.Resources[i]; r.Account == account && len(v.Scope.Accounts) > 1 {
			held[r.State]++
		}
	}
	here, size := map[string]int{}, map[string]int{}
	for _, s := range v.States {
		here[s.Root] += held[s.Location]
		size[s.Root] += s.Resources
	}
	return slices.MaxFunc(v.Roots, func(a, b result.Root) int {
		return cmp.Or(here[a.Path]-here[b.Path], size[a.Path]-size[b.Path])
	}).Path
}

// fix is [advice] with commands that were made for the top of a repository.
func (v view) fix(label, repository, text string) []page.Block {
	if sentence, code, found := strings.Cut(text, "\n"); found {
		text = sentence + "\n" + v.run("").Placed(repository, code)
	}
	return advice(label, text)
}
