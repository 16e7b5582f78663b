package config_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/takeover/takeover/internal/code/config"
)

func TestAccounts(t *testing.T) {
	c, gaps := load(t, `
account "111122223333" { profile = "prod" }
account "444455556666" {
  role_arn = "arn:aws-cn:iam::444455556666:role/team/audit"
  regions  = ["cn-north-1"]
}
account "111122223333" { profile = "again" }
account "prod" {}
account {}
account "777788889999" { role_arn = "arn:aws:iam::111122223333:role/audit" }
account "777788889999" { role_arn = "arn:aws:iam::777788889999:role/*" }
account "777788889999" { regions = ["Ireland"] }
`)
	want := []config.Account{
		{ID: "111122223333", Profile: "prod"},
		{ID: "444455556666", RoleARN: "arn:aws-cn:iam::444455556666:role/team/audit", Regions: []string{"cn-north-1"}},
	}
	if diff := cmp.Diff(want, c.Accounts); diff != "" || len(gaps) != 6 {
		t.Errorf("want a gap for each of six bad blocks, got %+v\n%s", gaps, diff)
	}
}
