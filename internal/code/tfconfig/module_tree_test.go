package tfconfig_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/code/hclfile"
	"github.com/takeover/takeover/internal/code/tfconfig"
)

func moduleCall(name, source string, arguments ...string) string {
	return fmt.Sprintf("module %q {\n source = %q\n%s\n}\n", name, source, strings.Join(arguments, "\n"))
}

// walk spells each call below a module as its address and directory, or its name and why it was not followed.
func walk(m *tfconfig.Module) (lines []string) {
	for _, call := range m.Calls() {
		callee, err := m.Callee(call)
		if err != nil {
			lines = append(lines, call+": "+err.Error())
			continue
		}
		lines = append(append(lines, callee.Address+" "+callee.Dir), walk(callee)...)
	}
	return lines
}

func TestModuleTree(t *testing.T) {
	repo := load(t, files{
		"app/main.tf":     provider + moduleCall("b", "../old") + moduleCall("a", "../net") + moduleCall("far", "x/y/aws"),
		"app/override.tf": moduleCall("b", "../net"),
		"net/main.tf":     moduleCall("loop", "../net"),

		"app/.terraform/modules/modules.json":   `{"Modules":[{"Key":"far","Dir":".terraform/modules/far"}]}`,
		"app/.terraform/modules/far/main.tf":    moduleCall("in", "./in"),
		"app/.terraform/modules/far/in/main.tf": vpc,
	})
	cycle := "loop: " + tfconfig.ErrCycle.Error()
	local := []string{"module.b net", cycle, "module.a net", cycle}
	for installed, far := range map[bool][]string{
		false: {"far: " + tfconfig.ErrNotLocal.Error()},
		true:  {"module.far app/.terraform/modules/far", "module.far.module.in app/.terraform/modules/far/in"},
	} {
		got := walk(repo.ModuleTree("app", tfconfig.ModuleOptions{Installed: installed}))
		if want := slices.Concat(local, far); !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
	if got := repo.Reachable("app"); !slices.Equal(got, []string{"app", "net"}) {
		t.Errorf("app reaches %q", got)
	}
	if got := repo.Users(); !maps.Equal(got, map[string]int{"app": 1, "net": 3}) {
		t.Errorf("got the users %v", got)
	}
}

func TestModuleTreeStopsAtTheLimit(t *testing.T) {
	content := files{}
	for i := range 20 {
		next := fmt.Sprint("../m", i+1)
		content[fmt.Sprintf("m%d/main.tf", i)] = moduleCall("a", next) + moduleCall("b", next)
	}
	top := load(t, content).ModuleTree("m0", tfconfig.ModuleOptions{})
	followed := slices.DeleteFunc(walk(top), func(line string) bool { return !strings.HasPrefix(line, "module.") })
	if _, err := top.Callee("b"); len(followed) != 4999 || !errors.Is(err, tfconfig.ErrCallLimit) {
		t.Errorf("followed %d calls, and then got %v", len(followed), err)
	}
	if _, err := top.Callee("a"); err != nil {
		t.Errorf("a call that was followed before gives %v", err)
	}
}

func TestDefinitions(t *testing.T) {
	top := load(t, files{
		"main.tf":     provider + "locals { name = 1 }\n" + moduleCall("net", "./net", "cidr = 2", "size = 3"),
		"override.tf": "locals { name = 4 }\nmodule \"net\" { size = 5 }",
		"net/main.tf": "variable \"zone\" { default = 6 }\noutput \"b\" { value = 7 }\noutput \"a\" { value = 8 }",
	}).ModuleTree(".", tfconfig.ModuleOptions{})
	net, err := top.Callee("net")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		in              *tfconfig.Module
		reference, want string
	}{
		{top, "local.name", "4 in ."},
		{net, "local.name", ""},
		{net, "var.cidr", "2 in ."},
		{net, "var.size.field", "5 in ."},
		{net, "var.zone", ""},
		{top, "var.cidr", ""},
		{top, "module.net.b", "7 in net"},
		{top, "module.net", "8 in net, 7 in net"},
		{top, "module.other.b", ""},
		{top, "local", ""},
	} {
		var got []string
		for _, d := range c.in.Definitions(strings.Split(c.reference, ".")) {
			got = append(got, string(d.Expr.Range().SliceBytes(d.Block.File.Source))+" in "+d.In.Dir)
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in %s: got %q", c.reference, c.in.Dir, got)
		}
	}
}

func TestEditedFilesChangeOneTreeOnly(t *testing.T) {
	repo := load(t, files{"main.tf": provider + moduleCall("net", "./net"), "net/main.tf": vpc})
	edited := map[string]*hclfile.File{}
	for name, text := range (files{"net/main.tf": "", "net/new.tf": moduleCall("far", "x/y/aws"), "net/x.tfvars": "a = 1"}) {
		edited[name] = hclfile.Parse([]byte(text), name)
	}
	for want, options := range map[string]tfconfig.ModuleOptions{"2 0 [far]": {Edited: edited}, "1 1 []": {}} {
		net, err := repo.ModuleTree(".", options).Callee("net")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(len(net.Files()), len(net.Blocks("resource", "aws_vpc", "main")), net.Calls()); got != want {
			t.Errorf("got the files, VPCs and calls %s, want %s", got, want)
		}
	}
}

func TestRemoteStatesInModules(t *testing.T) {
	const reads = "variable \"key\" {}\ndata \"terraform_remote_state\" \"s\" {\n backend = \"s3\"\n" +
		" config = { bucket = \"b\", key = var.key }\n}\n"
	call := moduleCall("inner", "../inner", `key = "k"`)
	unit := live(remoteState(`"a"`))
	unit["aws/vpc/more.tf"], unit["aws/inner/main.tf"] = call, reads
	for name, content := range map[string]files{
		"a call with an override": {"app/main.tf": provider + call, "app/override.tf": call, "inner/main.tf": reads},
		"a unit's source":         unit,
	} {
		got := load(t, content).Roots[0].RemoteStates
		if len(got) != 1 || got[0].Target.S3 == nil || got[0].Target.S3.Key != "k" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
