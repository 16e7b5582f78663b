package drift

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/takeover/takeover/internal/secrets"
)

func madeUp(seed uint64) string {
	random, secret := rand.New(rand.NewPCG(seed, 1)), []byte("q7Z")
	for range 21 {
		const letters = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789"
		secret = append(secret, letters[random.IntN(len(letters))])
	}
	return string(secret)
}

func TestNoPlantedSecretIsShown(t *testing.T) {
	if err := flag.Set("rapid.seed", "7"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		secret := madeUp(rapid.Uint64().Draw(t, "seed"))
		held := "{'word':'" + secret + "'}"
		in, extra, source := Input{}, "", resource{name: "source", cloud: "{}", actions: noOp}
		switch rapid.IntRange(0, 6).Draw(t, "known by") {
		case 0:
			source.cloud, source.inChange = held, ",'before_sensitive':{'word':true}"
		case 1:
			source.code, source.actions, source.inChange = held, "'update'", ",'after_sensitive':true"
		case 2:
			source.old = "{'password':'" + secret + "'}"
		case 3:
			source.code, source.actions = "{'env':"+text("[{'name':'DB_PASSWORD','value':'"+secret+"'}]")+"}", "'update'"
		case 4:
			extra = ",'variables':{'hush':{'value':[" + held + "]}}"
		case 5:
			extra = ",'prior_state':{'values':{'root_module':{'resources':[{'mode':'data','type':'a','values':" + held + ",'sensitive_values':{'word':true}}]}}}"
		case 6:
			in.Masker = secrets.NewMasker(strings.NewReplacer(secret, mask).Replace)
		}
		for _, shape := range []string{
			"{'a':'@'}", "{'tags_all':{'A':'@'}}", "{'tags':{'@':'v'}}", "{'a':['x','y @ z']}", "{'ingress':[{'@':1,'b':[{'c':'@'}]}]}",
			"{'a':'" + strings.Repeat("x ", longestText/2-6) + "@'}", policy("[{'Effect':'Allow','Resource':'@'}]"), "{'a':" + text("{'@':{'k':'@'}}") + "}",
		} {
			plain := strings.ReplaceAll(shape, "@", "other")
			planted := strings.ReplaceAll(shape, "@", secret)
			copied := rapid.SampledFrom([]resource{
				{cloud: planted, code: plain}, {cloud: plain, code: planted}, {cloud: planted, code: "{}"},
				{old: planted, cloud: plain, actions: noOp}, {old: "{}", cloud: planted, actions: noOp},
				{cloud: plain, code: planted, actions: replace, inChange: ",'replace_paths':[['tags','" + secret + "']]"},
			}).Draw(t, "copy")
			in.Plan = planOf(t, extra, source, copied)
			x := Explain(in)
			shown, summaries := lines(t, x)
			if all := shown + summaries + x.Masker.Redact(secret); strings.Contains(all, secret[:8]) || strings.Contains(all, secret[16:]) || !strings.Contains(shown, mask) {
				t.Fatalf("the secret is not masked in %s", all)
			}
		}
	})
}

func TestSecretsWithinValues(t *testing.T) {
	secret := madeUp(1)
	script := base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\nexport DB_PASSWORD=" + secret + "\n"))
	document := text("{'pin':'open sesame'}")
	for hidden, resources := range map[string][]resource{
		script[30:50]: {{kind: "aws_instance", cloud: "{'user_data_base64':'" + script + "'}", code: "{'user_data_base64':''}"}},
		"ab1":         {{cloud: "{'tags':{'A':'x'},'tags_all':{'A':'ab1'}}", code: "{'tags':{'A':'x'},'tags_all':{}}", inChange: ",'after_sensitive':{'tags':{'A':true}}"}},
		"sesame": {
			{name: "a", cloud: "{'word':" + document + "}", actions: noOp, inChange: ",'before_sensitive':{'word':true}"},
			{cloud: "{'a':" + document + "}", code: "{'a':" + text("{'pin':''}") + "}"},
		},
	} {
		change := Explain(Input{Plan: planOf(t, "", resources...)}).Changes[0].Change
		if shown, _ := json.Marshal(change); strings.Contains(string(shown), hidden) || !change.Attributes[0].Masked {
			t.Errorf("not masked: %s", shown)
		}
	}
}

func TestAShortVendorKeyIsMasked(t *testing.T) {
	key := madeUp(2)[:16]
	for held, masked := range map[string]bool{
		"{'variables':{'VENDOR_KEY':'" + key + "'}}":     true,
		"{'block':[{'VENDOR_KEY':'" + key + "','a':1}]}": true,
		"{'variables':{'BUILD_ID':'" + key + "'}}":       true,
		"{'variables':{'FEATURE_KEY':'new-checkout-2'}}": false,
	} {
		change := Explain(Input{Plan: planOf(t, "", resource{cloud: held, code: "{'variables':{},'block':[]}"})}).Changes[0].Change
		if shown, _ := json.Marshal(change); change.Attributes[0].Masked != masked || masked && strings.Contains(string(shown), key) {
			t.Errorf("want masked %t: %s", masked, shown)
		}
	}
}
