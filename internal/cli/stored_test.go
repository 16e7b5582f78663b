package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/takeover/takeover/pkg/result"
)

var record = flag.String("record", "", "write testdata/stored/`VERSION`; use it only in a checkout of that release")

const (
	storedConfig = ".takeover/config.hcl"
	storedNote   = "\nAsk the network team before you touch the VPN.\n"
)

// storedFormats are the files that a release leaves in a repository.
var storedFormats = []string{storedConfig, "INFRA-STATE.md", ".takeover/baseline.json", ".takeover/drift-baseline.json"}

// TestStoredFilesKeepTheirEffect opens what each release stored for the estates in testdata/stored.
func TestStoredFilesKeepTheirEffect(t *testing.T) {
	inputs, _ := filepath.Glob("testdata/stored/*.txtar")
	for _, input := range inputs {
		t.Run(strings.TrimSuffix(filepath.Base(input), ".txtar"), func(t *testing.T) {
			if *record != "" {
				recordStored(t, input, filepath.Join("testdata/stored", *record, filepath.Base(input)))
				return
			}
			releases, _ := filepath.Glob(filepath.Join("testdata/stored/*", filepath.Base(input)))
			if len(releases) == 0 {
				t.Fatal("no release has stored files for it")
			}
			for _, stored := range releases {
				t.Run(filepath.Base(filepath.Dir(stored)), func(t *testing.T) { checkStored(t, input, stored) })
			}
		})
	}
}

// effects lists what stored files did to a result. Each line is the effect, and after " # " the row, for people.
func effects(doc *result.Document) (lines []string) {
	add := func(applies bool, effect, row string) {
		if applies {
			lines = append(lines, effect+" # "+strings.Join(strings.Fields(row), " "))
		}
	}
	for _, g := range doc.Gaps {
		add(g.Accepted != "", "gap "+g.ID+" accepted: "+g.Accepted, g.Scope+": "+g.Reason)
	}
	for _, f := range doc.Findings {
		add(f.Accepted != "", "finding accepted: "+f.Accepted, f.Rule+" "+f.Subject)
	}
	for _, s := range doc.Secrets {
		add(s.Accepted != "", "secret accepted: "+s.Accepted, s.Kind+" in "+s.Address)
	}
	for _, r := range doc.Resources {
		add(r.Status == result.Manual, "manual "+r.Type, r.Reason)
	}
	for _, c := range doc.Changes {
		add(c.Decision != nil, "decided "+c.Address, "")
		add(c.New != nil && !*c.New, "known drift "+c.Address, "")
	}
	if doc.Progress != nil {
		for _, m := range doc.Progress.Measures {
			add(m.Comparable, fmt.Sprintf("progress of %s from %d", m.Name, m.Then), "")
		}
	}
	return lines
}

func checkStored(t *testing.T, input, stored string) {
	e := newStoredEstate(t, input)
	files := e.archive(stored)
	e.write(withPrefix(files, "stored/"))
	for i, command := range e.commands["run"] {
		have := map[string]int{}
		for _, line := range effects(e.document(command)) {
			effect, _, _ := strings.Cut(line, " # ")
			have[effect]++
		}
		for line := range strings.Lines(string(files[fmt.Sprint("effects/", i+1)])) {
			effect, _, _ := strings.Cut(line, " # ")
			// A name that was masked for a weak password is whole now. Its gap has another ID, and is accepted all the same.
			if _, reason, _ := strings.Cut(effect, " accepted: "); strings.HasPrefix(effect, "gap ") && strings.Contains(line, "(secret)") {
				for other := range have {
					if strings.HasPrefix(other, "gap ") && strings.HasSuffix(other, " accepted: "+reason) {
						effect = other
					}
				}
			}
			closed := slices.ContainsFunc(e.commands["closed"], func(row string) bool { return strings.Contains(line, row) })
			if have[effect]--; have[effect] < 0 && !closed {
				t.Errorf("takeover %s no longer has: %s", command, line)
			}
		}
	}
	for _, command := range e.commands["write"] {
		checkSavedResults(e)
		e.run(command)
		report, _ := os.ReadFile(filepath.Join(e.dir, "INFRA-STATE.md"))
		before, _, _ := strings.Cut(string(files["stored/INFRA-STATE.md"]), " sum=")
		if since := before[strings.LastIndex(before, "since="):]; !bytes.Contains(report, []byte(since)) {
			t.Errorf("the report lost its %s", since)
		}
		if !bytes.HasSuffix(report, []byte(storedNote)) {
			t.Errorf("the report lost a person's note")
		}
	}
	for _, command := range e.commands["backup"] {
		wantKept(t, "manifest.json", files["manifest.json"], e.manifest(command), "created", "fix", "id", "reason", "scope")
	}
}

// checkSavedResults passes the baselines, which are saved results, through takeover report.
func checkSavedResults(e *storedEstate) {
	for _, name := range storedFormats {
		if saved, err := os.ReadFile(filepath.Join(e.dir, name)); err == nil && filepath.Ext(name) == ".json" {
			wantKept(e.t, name, saved, e.run("report --format json "+name))
		}
	}
}

// wantKept fails for each value of old that now lacks. Of the keys in mayChange, only the presence counts.
func wantKept(t *testing.T, name string, old, now []byte, mayChange ...string) {
	t.Helper()
	var compare func(path, key string, old, now json.RawMessage)
	compare = func(path, key string, old, now json.RawMessage) {
		var oldObject, nowObject map[string]json.RawMessage
		var oldList, nowList []json.RawMessage
		switch {
		case now == nil:
			t.Errorf("%s lost %s", name, path)
		case json.Unmarshal(old, &oldObject) == nil && json.Unmarshal(now, &nowObject) == nil:
			for key, value := range oldObject {
				compare(path+"."+key, key, value, nowObject[key])
			}
		case json.Unmarshal(old, &oldList) == nil && json.Unmarshal(now, &nowList) == nil && len(oldList) == len(nowList):
			for i := range oldList {
				compare(fmt.Sprintf("%s[%d]", path, i), key, oldList[i], nowList[i])
			}
		case !bytes.Equal(old, now) && !slices.Contains(mayChange, key):
			t.Errorf("%s had %s = %.200s, and now has %.200s", name, path, old, now)
		}
	}
	compare("", "", old, now)
}

// recordStored does what a user of the release could: it accepts every row, decides, and audits.
func recordStored(t *testing.T, input, output string) {
	e := newStoredEstate(t, input)
	for _, command := range e.commands["decide"] {
		e.run(command)
	}
	config, _ := os.ReadFile(filepath.Join(e.dir, storedConfig))
	written := map[string]bool{}
	for _, command := range e.commands["run"] {
		for _, block := range acceptBlocks(e.document(command)) {
			if !written[block] {
				written[block] = true
				config = fmt.Appendf(config, "%s  reason = \"seen %d\"\n}\n", block, len(written))
			}
		}
	}
	e.write(map[string][]byte{storedConfig: config})
	for _, command := range e.commands["write"] {
		e.run(command)
	}
	files := map[string][]byte{}
	for i, command := range e.commands["run"] {
		files[fmt.Sprint("effects/", i+1)] = []byte(strings.Join(effects(e.document(command)), "\n"))
	}
	for _, name := range storedFormats {
		if data, err := fs.ReadFile(os.DirFS(e.dir), name); err == nil {
			files["stored/"+name] = data
		}
	}
	if report, ok := files["stored/INFRA-STATE.md"]; ok {
		files["stored/INFRA-STATE.md"] = append(report, storedNote...)
	}
	for _, command := range e.commands["backup"] {
		files["manifest.json"] = e.manifest(command)
	}
	archive := &txtar.Archive{Comment: []byte("Written by a release. Never edit it or record it again.\n")}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: e.unfill(files[name])})
	}
	writeFiles(t, e.packageDir, map[string][]byte{output: txtar.Format(archive)})
}

// acceptBlocks returns the start of an accept block for each row.
func acceptBlocks(doc *result.Document) (blocks []string) {
	for _, g := range doc.Gaps {
		blocks = append(blocks, fmt.Sprintf("accept \"gap\" %q {\n", g.ID))
	}
	for _, f := range doc.Findings {
		blocks = append(blocks, fmt.Sprintf("accept \"finding\" %q {\n", f.ID))
	}
	for _, s := range doc.Secrets {
		block := fmt.Sprintf("accept \"secret\" %q {\n  even_if = \"live\"\n", s.Address)
		if s.File == "" {
			s.File = s.State
		}
		for _, argument := range [][2]string{{"in", s.File}, {"attribute", s.Attribute}, {"commit", s.Commit}, {"version", s.Version}} {
			if argument[1] != "" {
				block += fmt.Sprintf("  %s = %q\n", argument[0], argument[1])
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}
