package secretscan_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/takeover/takeover/internal/aws/iamkey"
	"github.com/takeover/takeover/internal/check/secretscan"
	"github.com/takeover/takeover/internal/state/tfstate"
)

func TestOneSearchServesEachAccountsKeys(t *testing.T) {
	const state = `{"version": 4, "serial": 1, "lineage": "l", "resources": [{"mode": "managed", "type": %q, "name": "a", "instances": [{"attributes": ` +
		`{"id": %q, %q: %q}}]}]}`
	id := "AKIA" + rand.Text()[:16]
	found := secretscan.Search(secretscan.Input{States: []tfstate.Stored{
		stored(t, "ci", fmt.Sprintf(state, "aws_iam_access_key", id, "secret", "a1/"+rand.Text()+rand.Text()[:11])),
		stored(t, "db", fmt.Sprintf(state, "aws_db_instance", "db", "password", "a1"+rand.Text())),
	}}, nil)
	own := iamkey.Listing{Account: "111122223333", Complete: true, Keys: []iamkey.Key{{ID: id, Active: true}}}
	if rows := found.Judge(own, true).Secrets; len(rows) != 1 || !rows[0].KeyActive {
		t.Errorf("the key's account has %+v", rows)
	}
	other := iamkey.Listing{Account: "444455556666", Complete: true}
	if rows := found.Judge(other, false).Secrets; len(rows) != 2 || rows[0].KeyActive || rows[1].KeyActive {
		t.Errorf("another account has %+v", rows)
	}
}
