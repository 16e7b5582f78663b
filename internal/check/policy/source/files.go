package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/check/policy"
	"github.com/takeover/takeover/internal/code/eval"
	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/text/phrase"
)

// A template is parsed as a heredoc, so that the guards on code hold for it too.
const (
	templateEnd   = "\nEND_OF_TAKEOVER_TEMPLATE\n"
	templateStart = "t = <<END_OF_TAKEOVER_TEMPLATE\n"
)

// readFile returns the text of a file. Terraform takes a path from the root's directory.
func (s *exprScope) readFile(argument *value, at policy.Place) *value {
	name, known := argument.known()
	if !known || argument.placeholder {
		return unknown()
	}
	if !filepath.IsAbs(name) {
		name = path.Join(s.top, strings.ReplaceAll(name, `\`, "/"))
	}
	if v := s.files[name]; v != nil {
		return v
	}
	canonical, data, err := s.repo.ReadFile(name, eval.MaxSize)
	if err != nil {
		s.gap(phrase.Verbatim(where(at)), phrase.New("policy.file-unread", "a file that a policy needs was not read: %s", err), planFix)
		return unknown()
	}
	start := policy.Place{File: canonical, Line: 1}
	v := (&value{kind: policy.String, at: start, parts: lines(string(data), data, start)}).sized()
	s.files[name], s.templates[v] = v, nil
	return v
}

// render fills in a template.
func (s *exprScope) render(template, variables *value) *value {
	text, known := template.known()
	if !known || text == "" || !s.spend(stepsPerCall) {
		return unknown()
	}
	file, isFile := s.templates[template]
	if file == nil {
		s.spend(len(text))
		file = hclfile.Parse([]byte(templateStart+text+templateEnd), template.at.File)
		if isFile {
			s.templates[template] = file
		}
	}
	if file.Broken() {
		s.gap(phrase.Verbatim(where(template.at)), phrase.New("policy.bad-template", "the template of a policy %s",
			file.Problems[0].Reason), file.Problems[0].Fix)
		return unknown()
	}
	inner := &exprScope{moduleInstance: s.moduleInstance, file: file, bound: map[string]*value{}, syntax: policy.Expression,
		skippedBytes: len(templateStart), skippedLines: 2 - template.parts[0].at.Line}
	for _, f := range variables.fields {
		if !f.value.maybe {
			inner.bound[f.key.text()] = f.value
		}
	}
	if !isFile {
		// Offsets in a template that the code spells out are not those of its file.
		inner.file = &hclfile.File{Name: file.Name}
	}
	return inner.eval(file.Body.Attributes["t"].Expr).with(func(v *value) {
		// The heredoc added a line's end.
		if last := len(v.parts) - 1; last >= 0 {
			v.parts = slices.Clone(v.parts)
			v.parts[last].text = strings.TrimSuffix(v.parts[last].text, "\n")
		}
	})
}
