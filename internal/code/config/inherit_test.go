package config

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestInheritKeepsWhatIsAboutTheDirectory(t *testing.T) {
	own := &Config{Decisions: []Decision{{Root: ".", Address: "aws_vpc.own"}}}
	own.Inherit(&Config{
		Roots: []Root{{Path: "envs/a"}, {Path: "envs/ab"}, {Path: "envs/a/dns"}},
		Decisions: []Decision{
			{Root: "envs/a", Address: "aws_vpc.own", Workspace: "prod"}, {Root: "envs/a", Address: "aws_vpc.x"}, {Root: "envs/b"},
		},
		AcceptedSecrets: []AcceptedSecret{{In: "envs/a/main.tf"}, {In: "old.tfstate"}, {In: "s3://states/a"}},
	}, "envs/a")
	want := &Config{
		Roots: []Root{{Path: "."}, {Path: "dns"}},
		Decisions: []Decision{
			{Root: ".", Address: "aws_vpc.own"}, {Root: ".", Address: "aws_vpc.x", InheritedFrom: "../../.takeover/config.hcl"},
		},
		AcceptedSecrets: []AcceptedSecret{{In: "main.tf"}, {In: "../../old.tfstate"}, {In: "s3://states/a"}},
	}
	if diff := cmp.Diff(want, own, cmp.AllowUnexported(Config{})); diff != "" {
		t.Error(diff)
	}
}
