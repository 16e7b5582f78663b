package shell_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/text/shell"
	"github.com/takeover/takeover/internal/text/shell/shelltest"
	"github.com/takeover/takeover/pkg/result"
)

// paste runs a command in a directory named here, beside infra and dns, and returns the calls that it made.
func paste(t *testing.T, command string, env ...string) []string {
	t.Helper()
	top := t.TempDir()
	for _, dir := range []string{"bin", "here", "infra/live", "dns"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	shelltest.Install(t, filepath.Join(top, "bin"))
	return shelltest.Paste(t, filepath.Join(top, "bin"), filepath.Join(top, "here"), command, env...)
}

func role(name string) shell.Role { return shell.Role{ARN: "arn:aws:iam::111122223333:role/" + name} }

func flag(name, value string) result.Argument { return result.Argument{Flag: name, Value: value} }

func TestCommandsActAsTheRunDid(t *testing.T) {
	prod := shell.Credentials{Profile: "prod"}
	partial := shell.Root{
		Credentials: prod, Dir: "envs/my app", Workspace: "blue", VarFiles: []string{"blue.tfvars"},
		Backend: []shell.Word{{Text: "prod.hcl"}, shell.BackendSetting("key", "a b")},
	}
	secretVariable := shell.Root{Vars: []shell.Word{shell.Variable("db-pass=hunter2")}}
	const initialise = "as prod in here on blue: terraform|-chdir=envs/my app|init|-reconfigure|-backend-config=prod.hcl|-backend-config=key=a b"
	for name, test := range map[string]struct {
		command string
		env     []string
		want    []string
	}{
		"no credentials": {command: shell.Credentials{}.AWS("", "iam", "get-user"), want: []string{"as ambient in here: aws|iam|get-user"}},
		"a profile": {command: prod.AWS("eu-west-1", "s3", "rm", "s3://b/$(id) 'k'"),
			want: []string{"as prod in here: aws|s3|rm|s3://b/$(id) 'k'|--region|eu-west-1|--profile|prod"}},
		"another partition": {command: shell.Credentials{Region: "cn-north-1"}.AWS("", "iam", "get-user"),
			want: []string{"as ambient in here: aws|iam|get-user|--region|cn-north-1"}},
		"a role": {command: prod.Assuming(role("audit")).AWS("", "iam", "get-user"), want: []string{"as prod>audit in here: aws|iam|get-user"}},
		"a chain of roles": {command: prod.Assuming(role("hub")).Assuming(role("state")).AWS("", "iam", "get-user"),
			want: []string{"as prod>hub>state in here: aws|iam|get-user"}},
		"a role that is refused":        {command: prod.Assuming(role("refused")).AWS("", "iam", "get-user")},
		"a second role that is refused": {command: prod.Assuming(role("hub")).Assuming(role("refused")).AWS("", "iam", "get-user")},
		"no external ID":                {command: prod.Assuming(shell.Role{ARN: role("state").ARN, NeedsExternalID: true}).AWS("", "s3", "ls")},
		"an edit": {command: prod.Assuming(role("audit")).AWSEdit("", []string{"s3api", "get"}, "tr r l", []string{"s3api", "put"}, "--policy"),
			want: []string{"as prod>audit in here: aws|s3api|get", "as prod>audit in here: aws|s3api|put|--policy|lead"}},
		"a partial backend": {command: partial.Command("import", `a.b["c"]`, "id"), want: []string{initialise,
			`as prod in here on blue: terraform|-chdir=envs/my app|import|-var-file=blue.tfvars|a.b["c"]|id`}},
		"a command that takes no variables": {command: partial.Command("untaint", "a.b"), want: []string{initialise,
			"as prod in here on blue: terraform|-chdir=envs/my app|untaint|a.b"}},
		"a saved plan":  {command: partial.Apply("plan"), want: []string{"as prod in here on blue: terraform|-chdir=envs/my app|apply|plan"}},
		"a cloud block": {command: shell.Root{Cloud: true, Tofu: true}.Reconfigure(), want: []string{"as ambient in here: tofu|init"}},
		"Terraform in a role": {command: shell.Root{Credentials: prod.Assuming(role("audit"))}.AfterInit("plan"),
			want: []string{"as prod>audit in here: terraform|init", "as prod>audit in here: terraform|plan"}},
		"Terragrunt": {command: shell.Root{Credentials: prod, Terragrunt: true, Dir: "../infra/live"}.AfterInit("plan"),
			want: []string{"as prod in live: terragrunt|plan"}},
		"a withheld variable": {command: secretVariable.Command("plan"), env: []string{"TF_VAR_db_pass=a b"},
			want: []string{"as ambient in here: terraform|plan|-var=db-pass=a b"}},
		"a withheld variable that is not set": {command: secretVariable.Command("plan")},
		"a script": {command: "(" + partial.Inside().Function() + partial.ImportInScript("a.b", "id") + ")", want: []string{
			strings.Replace(initialise, "|-chdir=envs/my app", "", 1), "as prod in here on blue: terraform|import|-var-file=blue.tfvars|a.b|id"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, paste(t, test.command, test.env...), cmp.Comparer(slices.Equal[[]string])); diff != "" {
				t.Errorf("%s\n%s", test.command, diff)
			}
		})
	}
}

func TestCommandsGoToTheirRepository(t *testing.T) {
	run := shell.Of(result.Scope{Repositories: []string{"infra", "dns"}, Arguments: []result.Argument{
		{Flag: "--state", Value: "tfstate://../here/old.tfstate", Typed: "tfstate://old.tfstate", Path: "here/old.tfstate"},
		{Flag: "--terraform", Value: "../bin/tf15", Path: "bin/tf15"}, flag("--profile", "prod"),
		{Value: ".", Typed: "../infra", Path: "infra"}, {Value: "../dns", Path: "dns"},
	}})
	dns := run.Within("dns")
	assumed := dns.Root("zones")
	assumed.Credentials = assumed.Assuming(role("audit"))
	const hcl = "terraform {\n  backend \"s3\" {\n    git = 1\n  }\n}"
	if got := run.Typed().Placed("dns", hcl); got != hcl {
		t.Errorf("HCL became %s", got)
	}
	const flags = "|--state|tfstate://../here/old.tfstate|--terraform|../bin/tf15|--profile|prod"
	for command, want := range map[string]string{
		run.Typed().Placed("dns", dns.Root("zones").Command("plan")):   "as prod in dns: tf15|-chdir=zones|plan",
		run.Typed().Placed("dns", assumed.Command("plan")):             "as prod>audit in dns: tf15|-chdir=zones|plan",
		run.Typed().Placed("dns", dns.Takeover("drift")):               "as prod in dns: takeover|drift" + flags,
		shell.In("../infra", run.Placed("dns", dns.Takeover("drift"))): "as prod in dns: takeover|drift" + flags,
		shell.In("../infra", run.Takeover("audit")):                    "as prod in infra: takeover|audit" + flags + "|.|../dns",
		run.Typed().Takeover("audit"):                                  "as prod in here: takeover|audit|--state|tfstate://old.tfstate|--terraform|../bin/tf15|--profile|prod|../infra|../dns",
	} {
		if got := paste(t, command); !slices.Equal(got, []string{want}) {
			t.Errorf("%s\nmade %q\nwant %q", command, got, want)
		}
	}
}

func TestTakeoverCommandsKeepTheirScope(t *testing.T) {
	of := func(arguments ...result.Argument) shell.Run {
		return shell.Of(result.Scope{Accounts: []string{"1", "2"}, Arguments: arguments})
	}
	in := func(account string, a result.Argument) result.Argument {
		a.Account = account
		return a
	}
	settings := of(flag("--root", "app"), result.Argument{Flag: "--backend-config", Value: "key=k", Roots: []string{"app"}})
	organization := of(flag("--profile", "hub"), flag("--org", "audit"), in("2", flag("--role-arn", role("audit").ARN)))
	blocks := of(flag("--role-arn", role("hub").ARN), flag("--accounts", ""), in("2", flag("--profile", "two")))
	for command, want := range map[string][]string{
		settings.OnRoot("app", "app", "blue").Takeover("drift"): {"as ambient in here: takeover|drift|--root|app|--workspace|blue|--backend-config|key=k"},
		settings.OnRoot("db", "db", "").Takeover("drift"):       {"as ambient in here: takeover|drift|--root|db"},
		settings.Takeover("policy"):                             {"as ambient in here: takeover|policy|--root|app"},
		organization.Takeover("access"):                         {"as hub in here: takeover|access|--profile|hub|--org|audit"},
		organization.InAccount("1").Takeover("import"):          {"as hub in here: takeover|import|--profile|hub"},
		organization.InAccount("2").Takeover("import"):          {"as hub>audit in here: takeover|import"},
		blocks.InAccount("2").Takeover("import"):                {"as two in here: takeover|import|--profile|two"},
		blocks.Takeover("audit", "--drift"):                     {"as ambient>hub in here: takeover|audit|--drift|--accounts"},
		of(in("1", flag("--profile", "one")), in("2", flag("--profile", "two"))).Takeover("access"): {
			"as one in here: takeover|access|--profile|one", "as two in here: takeover|access|--profile|two"},
	} {
		if got := paste(t, command); !slices.Equal(got, want) {
			t.Errorf("%s\nmade %q\nwant %q", command, got, want)
		}
	}
}

func TestOnlyHarmlessBackendSettingsAreShown(t *testing.T) {
	for setting, shown := range map[string]bool{
		"bucket=acme": true, "key=team@acme/app.tfstate": true, "address=https://state.example/app": true,
		`assume_role={role_arn="arn:aws:iam::1:role/a"}`: true, `assume_role={"external_id":null,"role_arn":"a"}`: true,
		"secret_key=x": false, "access_key=x": false, "password=x": false, "conn_str=x": false, "a_new_setting=x": false,
		"address=https://ci:x@state.example": false, "address=https://state.example?token=x": false, "endpoint=ci:x@minio": false,
		`assume_role={role_arn="a", external_id="x"}`: false,
	} {
		name, value, _ := strings.Cut(setting, "=")
		if word := shell.BackendSetting(name, value); (word.Text == setting) != shown || !shown && word.Text != name+"=" {
			t.Errorf("%s is spelled %s", setting, word)
		}
	}
}

func TestLinesCompareAlikeWhoeverSignsIn(t *testing.T) {
	line := func(arguments ...result.Argument) string {
		run := shell.Of(result.Scope{Arguments: arguments})
		return shell.WithoutCredentials("`" + run.Takeover("access") + "` `" + run.Takeover("drift") + "` " +
			run.Credentials().AWS("", "iam", "get-user") + " " + run.Root("app").AfterInit("plan"))
	}
	profile, assumed := flag("--profile", "my prod"), flag("--role-arn", role("audit").ARN)
	for _, got := range []string{line(profile), line(assumed), line(profile, assumed)} {
		if got != line() {
			t.Errorf("got  %s\nwant %s", got, line())
		}
	}
	if line(flag("--region", "eu-west-1")) == line() {
		t.Error("a region is no way to sign in")
	}
}
