package secretscan_test

import (
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/git/gittest"
)

// Accept blocks name these paths, so a loose rule adds rows and changes none.
func TestLooseRulesLeaveOtherRowsAlone(t *testing.T) {
	a, b := generated("a"), generated("b")
	dsn := "app:" + a + "@tcp(db:3306)/app"
	function := func(variables string) string { return resource("aws_lambda_function.f", `{"variables":`+variables+`}`) }
	payload := func(text string) string {
		return resource("aws_secretsmanager_secret_version.v", `{"secret_string":`+quote(text)+`}`)
	}
	for want, resources := range map[string][]string{
		"variables.DSN.password":                 {function(`{"DSN":"` + dsn + `"}`)},
		"password variables.DSN":                 {database(a), function(`{"DSN":"` + dsn + `"}`)},
		"secret_string":                          {payload(dsn)},
		"secret_string.dsn secret_string.vendor": {payload(`{"dsn":"app:pw@tcp(db)/app","vendor":"swordfish"}`)},
		"variables.API_KEYS variables.API_KEYS":  {function(`{"API_KEYS":"` + a + "," + b + `"}`)},
		"variables.RUN.API_KEY_EU variables.RUN.TOKEN": {
			function(`{"RUN":"env TOKEN=` + a + " API_KEY_EU=" + b + ` run"}`),
		},
	} {
		verdict := judgeText(t, stateText("l", resources...))
		if got := attributesOf(verdict); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLooseRulesReadCodeInHistory(t *testing.T) {
	for _, code := range []string{
		"locals {\n  api_key_stripe = \"VALUE\"\n}\n",
		"locals {\n  user_passwords = {\n    alice = \"VALUE\"\n  }\n}\n",
		"locals {\n  api_keys = {\n    billing = \"VALUE\"\n  }\n}\n",
		"locals {\n  dsn = \"app:VALUE@tcp(db:3306)/app\"\n}\n",
	} {
		r := gittest.New(t)
		r.Commit("main.tf", strings.Replace(code, "VALUE", generated("a"), 1))
		verdict := secretscan.Judge(secretscan.Input{History: secretscan.ScanHistory(t.Context(), r.Dir)})
		if len(verdict.Secrets) != 1 || verdict.Redact(generated("a")) != "(secret)" {
			t.Errorf("%s: %+v", code, verdict.Secrets)
		}
	}
}

func TestPasswordsInSetupCommandsAreListed(t *testing.T) {
	for _, command := range []string{
		"mysqladmin -u root password VALUE", "grafana-cli admin reset-admin-password VALUE",
		"echo mysql-server mysql-server/root_password password VALUE | debconf-set-selections",
		"splunk add monitor /var/log -auth admin:VALUE", "consul agent -server -encrypt=VALUE",
		"vault operator unseal VALUEVALUEVALUE", "run ${DB_PASS:-VALUE}", "unzip -P VALUE a.zip",
		"mc alias set store https://store.example admin VALUE",
	} {
		for value, want := range map[string]int{generated("a"): 1, "$FROM_STORE": 0} {
			script := quote("#!/bin/sh\n" + strings.ReplaceAll(command, "VALUE", value))
			verdict := judgeText(t, stateText("l", resource("aws_instance.a", `{"user_data":`+script+`}`)))
			if len(verdict.Secrets) != want {
				t.Errorf("%s has %d rows, want %d", command, len(verdict.Secrets), want)
			}
		}
	}
}

func TestLoginsAndSeedsAreListed(t *testing.T) {
	long, short := generated("login")[:20], "Tq7"+generated("login")[:9]
	seed := strings.ToUpper("kzwrt" + "hqmxb" + "vnjdpl")
	for _, c := range []struct{ name, value, secret string }{
		{"BASIC_AUTH", long, long},
		{"BASIC_AUTH", "admin:" + long, long},
		{"PROXY_AUTH", "svc:" + short, short},
		{"SMTP_CREDS", long, long},
		{"SMTP_CREDS", "mailer:" + long, long},
		{"SMTP_CREDS_PROD", "mailer:" + short, short},
		{"TOTP_SEED", long, long},
		{"TOTP_SEED", seed, seed},
		{"mfaSeed", seed + seed, seed + seed},
		{"PASSWORD_PEPPER", long, long},
		{"BASIC_AUTH", "enabled", ""},
		{"BASIC_AUTH", "admin:$apr1$" + long + "$" + long, ""},
		{"BASIC_AUTH_USERNAME", long, ""},
		{"AUTH_TENANT", long, ""},
		{"SMTP_CREDS", "ssm:/" + long, ""},
		{"SMTP_CREDS", "mailer:${PASSWORD}", ""},
		{"SMTP_CREDS", "secret:mail/smtp-Ab12Cd", ""},
		{"TOTP_SEED", strings.Repeat("X", 16), ""},
		{"RANDOM_SEED", long, ""},
	} {
		for _, attributes := range []string{
			`{"environment":{` + quote(c.name) + `:` + quote(c.value) + `}}`,
			`{"user_data":` + quote("#!/bin/sh\nexport "+c.name+"="+c.value+"\n") + `}`,
		} {
			verdict := judgeText(t, stateText("l", resource("aws_instance.x", attributes)))
			switch {
			case c.secret == "" && len(verdict.Secrets) > 0:
				t.Errorf("listed: %s", attributes)
			case c.secret != "" && (len(verdict.Secrets) != 1 || strings.Contains(verdict.Redact(c.value), c.secret)):
				t.Errorf("%d rows for %s", len(verdict.Secrets), attributes)
			}
		}
	}
}

func TestAnIAMActionIsNotAnAssignment(t *testing.T) {
	for _, action := range []string{"eks-auth:AssumeRoleForPodIdentity", "sso-oauth:CreateTokenWithIAM", "eks-auth:ListS3AccessGrantsV2"} {
		verdict := judgeText(t, stateText("l", resource("aws_instance.x", `{"actions":[`+quote(action)+`]}`)))
		if len(verdict.Secrets) > 0 {
			t.Errorf("%s is listed", action)
		}
	}
}
