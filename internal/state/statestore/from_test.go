package statestore

import "testing"

func TestDriftctlSourcesInS3(t *testing.T) {
	options := (&fakeS3{objects: map[string]string{
		"a/x/1": state("1", 1), "a/x/1.tflock": "{}", "ab": state("2", 1), "b1": state("3", 1), "b12": state("4", 1),
		"c": state("5", 1), "d/e/f.tfstate": state("6", 1),
	}}).options(t)
	for _, key := range []string{"a/", "b?", "{c,z}", "**/*.tfstate", "none/"} {
		options.Locations = append(options.Locations, "tfstate+s3://states/"+key)
	}
	expect(t, Read(t.Context(), options), "s3://states/a/x/1 read", "s3://states/b1 read", "s3://states/c read",
		"s3://states/d/e/f.tfstate read",
		"gap --state s3://states/none/**: no object matches")
}
