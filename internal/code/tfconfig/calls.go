package tfconfig

import (
	"path"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/phrase"
)

// source returns the source of a call, or "" if the code does not settle it.
func (m *moduleCode) source(call string) string {
	return text(newEvaluator(m, nil).eval(argument(m.find("module", call), "source")))
}

// localDir resolves a module source that is a path.
func (r *Repository) localDir(from, source string) (string, bool) {
	source = strings.ReplaceAll(source, `\`, "/")
	if first, _, _ := strings.Cut(source, "/"); first != "." && first != ".." {
		return "", false
	}
	return r.canonical(path.Join(from, source)), true
}

// localCallees maps the name of each call whose source is a path to that directory.
func (r *Repository) localCallees(m *moduleCode) map[string]string {
	m.resolveCalls.Do(func() {
		m.calleeDirs = map[string]string{}
		for _, call := range m.calls {
			if dir, ok := r.localDir(m.codeDir(), m.source(call)); ok {
				m.calleeDirs[call] = dir
			}
		}
	})
	return m.calleeDirs
}

// CalleeDir returns the directory of the module that a call in dir names, if its source is a path.
func (r *Repository) CalleeDir(dir, call string) (string, bool) {
	callee, ok := r.localCallees(r.module(dir))[call]
	return callee, ok
}

// callees returns the directory of each of a module's local calls, in the order written.
func (r *Repository) callees(m *moduleCode) (dirs []string) {
	for _, call := range m.calls {
		if dir, ok := r.localCallees(m)[call]; ok {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Reachable returns some directories and those of all the local modules below them, each once, nearest first.
// It visits no directory twice, and so needs no limit.
func (r *Repository) Reachable(dirs ...string) (reached []string) {
	seen := map[string]bool{}
	for queue := slices.Clone(dirs); len(queue) > 0; queue = queue[1:] {
		if dir := queue[0]; !seen[dir] {
			seen[dir] = true
			reached = append(reached, dir)
			queue = append(queue, r.callees(r.module(dir))...)
		}
	}
	return reached
}

// Users counts, for each directory of code, the roots that it serves as and the calls that lead to it.
func (r *Repository) Users() map[string]int {
	users := map[string]int{}
	var tops []string
	for _, root := range r.Roots {
		users[root.CodeDir()]++
		tops = append(tops, root.CodeDir())
	}
	for _, dir := range r.Reachable(tops...) {
		for _, callee := range r.callees(r.module(dir)) {
			users[callee]++
		}
	}
	return users
}

// followCalls notes the code that a root calls and that is not read: what is past the
// limit, and broken files of the modules that lie outside the directories which were searched.
func (r *Repository) followCalls(searched listings) {
	// sizes counts a module and all the calls below it.
	sizes := map[string]int{}
	var size func(dir string) int
	size = func(dir string) int {
		if n, seen := sizes[dir]; seen {
			return n
		}
		sizes[dir] = 0 // A call that closes a cycle is not followed.
		m, n := r.module(dir), 1
		if _, wasSearched := searched[dir]; !wasSearched {
			r.noteProblems(m)
		}
		for _, callee := range r.callees(m) {
			n = min(n+size(callee), maxCalls+1)
		}
		sizes[dir] = n
		return n
	}
	for _, root := range r.Roots {
		if size(root.CodeDir()) > maxCalls {
			r.addHidingGap(phrase.Verbatim(root.Path), phrase.New("code.call-limit",
				"only its first %d module calls were followed", maxCalls), "split it into smaller roots")
		}
	}
}

// declaresResources reports whether an apply of a root's code may have made something.
func (m *moduleCode) declaresResources() bool {
	return len(m.blocks["resource"])+len(m.blocks["module"]) > 0 || slices.ContainsFunc(m.files, (*hclfile.File).Broken)
}
