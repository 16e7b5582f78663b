package advice

import (
	"slices"
	"strconv"
	"testing"

	"github.com/takeover/takeover/internal/state/tfstate"
)

func TestPolicyOpenToEveryone(t *testing.T) {
	const (
		private = `"Principal":{"AWS":"111111111111"}`
		anyone  = `"Principal":"*"`
		referer = anyone + `,"Condition":{"StringLike":{"aws:Referer":"x"}}`
		viaKMS  = anyone + `,"Condition":{"StringEquals":{"kms:CallerAccount":"111111111111"}}`
	)
	values := func(rest string) tfstate.Value {
		return tfstate.ValueOf(`{"policy":` + strconv.Quote(`{"Statement":{"Effect":"Allow","Action":"s3:GetObject",`+rest+`}}`) + `}`)
	}
	for _, c := range []struct {
		from, to string
		opens    bool
	}{
		{private, referer, true}, {referer, anyone, true}, {viaKMS, anyone, true},
		{anyone, referer, false}, {private, viaKMS, false},
	} {
		found := weaker("aws_s3_bucket_policy", values(c.to), values(c.from), tfstate.Value{})
		if slices.Contains(found, "`policy` open to everyone") != c.opens {
			t.Errorf("from %s to %s: %q", c.from, c.to, found)
		}
	}
}
