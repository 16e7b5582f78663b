package secretscan_test

import (
	"encoding/pem"
	"strings"
	"testing"

	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

func judgeText(tb testing.TB, text string) secretscan.Verdict {
	tb.Helper()
	return secretscan.Judge(secretscan.Input{States: []tfstate.Stored{stored(tb, "prod", text)}})
}

func attributesOf(verdict secretscan.Verdict) string {
	var attributes []string
	for _, secret := range verdict.Secrets {
		attributes = append(attributes, secret.Attribute)
	}
	return strings.Join(attributes, " ")
}

func TestWhatIsASecret(t *testing.T) {
	armour := func(label string) string {
		return quote(string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: []byte(generated(label))})))
	}
	fill := strings.NewReplacer("RANDOM", generated("a"), "PRIVATE", armour("PRIVATE KEY"), "CERT", armour("CERTIFICATE"),
		"SHA1", strings.Repeat("0a1b2", 8), "GITHUB", "gh"+"p_"+generated("b")+"abcd")
	payload := func(document string) string { return `{"secret_string":` + quote(document) + `}` }
	const version = "aws_secretsmanager_secret_version"
	for _, c := range []struct{ resourceType, attributes, marks, want string }{
		{"aws_db_instance", `{"username":"app","password":"changeme","password_wo":null}`, "password_wo", "password"},
		{"aws_db_instance", `{"password":"[1]"}`, "", "password"},
		{"aws_db_instance", `{"password":"","master_user_secret":[{"secret_arn":"arn:aws:x:::y","kms_key_id":"RANDOM"}]}`, "password", ""},
		{"aws_mq_broker", `{"user":[{"username":"a","password":"b"}]}`, "", "user[0].password"},
		{"aws_elasticache_user", `{"passwords":["a","b"]}`, "", "passwords[0] passwords[1]"},
		{"aws_lb_listener", `{"default_action":[{"authenticate_oidc":[{"client_id":"RANDOM","client_secret":"word"}]}]}`, "", "default_action[0].authenticate_oidc[0].client_secret"},
		{"aws_iot_certificate", `{"certificate_pem":CERT,"private_key":PRIVATE}`, "certificate_pem", "private_key"},
		{"aws_iam_server_certificate", `{"private_key":"SHA1"}`, "private_key", ""},
		{"aws_iam_access_key", `{"encrypted_secret":"RANDOM","key_fingerprint":"SHA1"}`, "", ""},
		{"random_password", `{"result":"RANDOM","bcrypt_hash":"$2a$10$SHA1"}`, "bcrypt_hash", "result"},

		{"aws_ssm_parameter", `{"name":"/log-level","type":"String","value":"warning"}`, "value", ""},
		{"aws_ssm_parameter", `{"name":"/build","type":"String","value":"RANDOM"}`, "value", ""},
		{"aws_ssm_parameter", `{"name":"/db/password","type":"String","value":"swordfish"}`, "value", "value"},
		{"aws_ssm_parameter", `{"name":"/x","type":"SecureString","value":"swordfish"}`, "", "value"},
		{"aws_ssm_parameter", `{"name":"/x","type":"SecureString","value":"CHANGE_ME"}`, "value", ""},
		{"aws_ssm_parameter", `{"name":"/x","type":"SecureString","value":"db.prod.example.com"}`, "value", ""},
		{"aws_ssm_parameters_by_path", `{"names":["/a","/b"],"types":["String","SecureString"],"values":["one","two"]}`, "values", `values["/b"]`},

		{version, payload(`{"channel":"#ops","token":"RANDOM"}`), "secret_string", "secret_string.token"},
		{version, payload(`{"host":"db","port":5432,"colour":"blue","password":"pw","stripe":"RANDOM"}`), "", "secret_string.password secret_string.stripe"},
		{version, payload(`{"username":"app","vendor":"swordfish"}`), "", "secret_string.vendor"},
		{version, payload(`{"username":"app","host":"db"}`), "", ""},
		{version, payload(`{"RANDOM":{"a.b":{"password":"pw"}}}`), "", `secret_string.(key)["a.b"].password`},
		{version, payload(`{"RANDOM":true}`), "", `secret_string.(key)`},
		{version, payload(`{"token":"RANDOM"`), "", "secret_string"},
		{version, payload(`https://example.com/hook/RANDOM`), "", "secret_string"},
		{version, payload(`https://example.com/docs`), "", ""},

		{"aws_ecs_task_definition", `{"container_definitions":` + quote(`[{"image":"app@sha256:SHA1","environment":[{"name":"TOKEN_TTL","value":"3600"},`+
			`{"name":"DATABASE_URL","value":"postgres://app:p@s/s#w@db/app"},{"name":"API_KEY","value":"RANDOM"}],`+
			`"secrets":[{"name":"DB_PASSWORD","valueFrom":"/db/password"}]}]`) + `}`, "container_definitions",
			"container_definitions[0].environment[API_KEY].value container_definitions[0].environment[DATABASE_URL].value.password"},
		{"aws_lambda_function", `{"source_code_hash":"RANDOM","environment":[{"variables":{"dbPassword":"swordfish","SECRET":"prod/app/db",` +
			`"SECRET_NAME":"x","PASSWORD_LENGTH":"16","SSM_PASSWORD":"/prod/db","USE_TOKEN":"true"}}]}`, "", "environment[0].variables.dbPassword"},
		{"aws_codebuild_project", `{"environment_variable":[{"name":"PASSWORD","type":"PARAMETER_STORE","value":"db-pass"}]}`, "", ""},
		{"aws_sns_topic_subscription", `{"endpoint":"https://example.com:443/a@b?region=eu&api_key=RANDOM"}`, "", "endpoint.api_key"},
		{"aws_instance", `{"user_data":"git clone https://x:GITHUB@example.com/a\ncurl https://a:${PASS}@example.com"}`, "", "user_data"},
		{"aws_instance", `{"key_name":"deploy","user_data":"SHA1","metadata_options":[{"http_tokens":"required"}],"get_password_data":false}`, "user_data", ""},
		{"local_file", `{"content":` + quote("token = 'No token found.'\ncredentials = boto3.Session().get()\npassword = f'{a}'") + `,"routing_key":"*.major.#"}`, "", ""},
		{"aws_efs_file_system", `{"creation_token":"RANDOM"}`, "", ""},
		{"aws_iam_policy", `{"policy":` + quote(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["s3:GetObject"],"Resource":"*"}]}`) + `}`, "policy", ""},
		{"aws_subnet", `{"vpc_id":"vpc-0a1b2c3d","cidr_block":"10.0.0.0/24","tags":{"Name":"prod-a","Note":"swordfish","Owner":"RANDOM"}}`,
			"vpc_id cidr_block tags.Name tags.Note tags.Owner", "tags.Note tags.Owner"},
	} {
		verdict := judgeText(t, stateText("l", resource(c.resourceType+".x", fill.Replace(c.attributes), strings.Fields(c.marks)...)))
		if got := attributesOf(verdict); got != c.want {
			t.Errorf("%s %s\n got %q\nwant %q", c.resourceType, c.attributes, got, c.want)
		}
	}
}

func TestOutputs(t *testing.T) {
	verdict := judgeText(t, strings.Replace(stateText("l"), `"outputs":{}`, `"outputs":{
		"a": {"sensitive":true, "value":"swordfish"},
		"b": {"sensitive":true, "value":{"host":"db","password":"swordfish"}},
		"c_password": {"value":"marlin"},
		"role": {"sensitive":true, "value":"arn:aws:iam::111122223333:role/x"},
		"region": {"value":"eu-west-1"}}`, 1))
	var got []string
	for _, s := range verdict.Secrets {
		got = append(got, s.Address+" "+s.Attribute+" "+string(rune('0'+s.Group)))
	}
	if want := "output.a value 1, output.b value.password 1, output.c_password value 2"; strings.Join(got, ", ") != want {
		t.Error(got)
	}
}

func TestValuesPastTheDepthLimitAreAGap(t *testing.T) {
	deep := strings.Repeat("[", 500) + strings.Repeat("]", 500)
	if verdict := judgeText(t, stateText("l", resource("a_b.c", `{"x":`+quote(deep)+`}`))); len(verdict.Gaps) != 1 {
		t.Error(verdict.Gaps)
	}
}
