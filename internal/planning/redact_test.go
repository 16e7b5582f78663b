package planning

import (
	"crypto/rand"
	"testing"
)

func TestGivenSecretsAreMasked(t *testing.T) {
	password, token := "a1"+rand.Text(), "b2"+rand.Text()
	t.Setenv("TF_VAR_db_password", password)
	in := Inputs{Vars: []string{"api_token=" + token, "region=eu-west-1"}}
	if got := in.sieve().Redact(password + " " + token + " eu-west-1"); got != "(secret) (secret) eu-west-1" {
		t.Errorf("got %q", got)
	}
}
