package manual

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/pkg/result"
)

// schema is the part of JSON Schema that the result needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Type        string             `json:"type,omitempty"`
	Format      string             `json:"format,omitempty"`
	Const       int                `json:"const,omitempty"`
	Examples    []string           `json:"examples,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Values      *schema            `json:"additionalProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Defs        map[string]*schema `json:"$defs,omitempty"`
}

// describer holds what pkg/result's source says, by "Type" and "Type.Field".
type describer struct {
	*testing.T
	comments  map[string]string
	constants map[string][]string
	defs      map[string]*schema
}

func TestTheJSONSchemaIsCurrent(t *testing.T) {
	d := describer{t, map[string]string{}, map[string][]string{}, map[string]*schema{}}
	files, _ := filepath.Glob("../../../pkg/result/*.go")
	for _, file := range files {
		if !strings.HasSuffix(file, "_test.go") {
			d.read(file)
		}
	}
	root := d.object(reflect.TypeFor[result.Document]())
	root.Dialect, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "takeover result", d.defs
	root.Description += " Later versions add keys and values, so unknown ones are allowed; examples lists today's values. " +
		"Generated from pkg/result, whose Go names the descriptions use: nil means that the key is absent."
	root.Properties["schema_version"].Const = result.SchemaVersion
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	const path = "../../../docs/result.schema.json"
	if text = append(text, '\n'); *update {
		if err := os.WriteFile(path, text, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, _ := os.ReadFile(path)
	if diff := cmp.Diff(string(text), strings.ReplaceAll(string(saved), "\r\n", "\n")); diff != "" {
		t.Errorf("docs/result.schema.json is stale; run go test ./internal/cli/manual -update\n%s", diff)
	}
}

func (d describer) read(path string) {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		d.Fatal(err)
	}
	var typeName string
	var above *ast.CommentGroup
	note := func(name string, doc *ast.CommentGroup) {
		d.comments[name] = strings.Join(strings.Fields(doc.Text()), " ")
	}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.FuncDecl:
			typeName = ""
		case *ast.GenDecl:
			above = n.Doc
		case *ast.TypeSpec:
			typeName = n.Name.Name
			note(typeName, above)
		case *ast.Field:
			for _, name := range n.Names {
				note(typeName+"."+name.Name, n.Doc)
			}
		case *ast.ValueSpec:
			if kind, ok := n.Type.(*ast.Ident); ok && len(n.Values) == 1 {
				if literal, ok := n.Values[0].(*ast.BasicLit); ok {
					d.constants[kind.Name] = append(d.constants[kind.Name], strings.Trim(literal.Value, `"`))
				}
			} else if field, ok := strings.CutPrefix(above.Text(), "The values of ["); ok && len(n.Values) == 1 {
				field, _, _ = strings.Cut(field, "]")
				if literal, ok := n.Values[0].(*ast.BasicLit); ok {
					d.constants[field] = append(d.constants[field], strings.Trim(literal.Value, `"`))
				}
			}
		}
	}
}

func (d describer) object(t reflect.Type) *schema {
	object := &schema{Type: "object", Description: d.comments[t.Name()], Properties: map[string]*schema{}}
	for field := range t.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" {
			continue
		}
		if key == "" {
			d.Fatalf("%s.%s has no JSON key", t.Name(), field.Name)
		}
		value, name := d.of(field.Type), t.Name()+"."+field.Name
		value.Description, value.Examples = d.comments[name], d.constants[name]
		object.Properties[key] = value
		if !strings.HasPrefix(options, "omit") {
			object.Required = append(object.Required, key)
		}
	}
	return object
}

func (d describer) of(t reflect.Type) *schema {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return &schema{Type: "string", Format: "date-time"}
	case t == reflect.TypeFor[json.RawMessage]():
		return &schema{}
	case kind == reflect.Pointer:
		return d.of(t.Elem())
	case kind == reflect.Slice:
		return &schema{Type: "array", Items: d.of(t.Elem())}
	case kind == reflect.Map:
		return &schema{Type: "object", Values: d.of(t.Elem())}
	case kind == reflect.Struct:
		if d.defs[t.Name()] == nil {
			d.defs[t.Name()] = &schema{} // It may refer to itself.
			d.defs[t.Name()] = d.object(t)
		}
	case kind == reflect.String && t.PkgPath() != "":
		d.defs[t.Name()] = &schema{Type: "string", Description: d.comments[t.Name()], Examples: d.constants[t.Name()]}
	default:
		name, known := map[reflect.Kind]string{
			reflect.String: "string", reflect.Bool: "boolean", reflect.Float64: "number",
			reflect.Int: "integer", reflect.Int64: "integer", reflect.Uint64: "integer",
		}[kind]
		if !known {
			d.Fatalf("the schema has no type for %s", t)
		}
		return &schema{Type: name}
	}
	return &schema{Ref: "#/$defs/" + t.Name()}
}
