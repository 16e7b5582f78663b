package hcp

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/textfile"
)

const maxConfigSize = 1 << 20

// token finds the Terraform CLI's token for a host. A credentials helper is never run.
func token(host string) string {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		name, isToken := strings.CutPrefix(name, "TF_TOKEN_")
		if isToken && value != "" && strings.EqualFold(strings.NewReplacer("__", "-", "_", ".").Replace(name), host) {
			return strings.TrimSpace(value)
		}
	}
	for _, path := range configFiles() {
		if found := tokenIn(path, host); found != "" {
			return found
		}
	}
	return ""
}

func configFiles() []string {
	named := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG"))
	home, _ := os.UserHomeDir()
	terraform, tofu, dir := ".terraformrc", ".tofurc", ".terraform.d"
	if runtime.GOOS == "windows" {
		home, terraform, tofu, dir = os.Getenv("APPDATA"), "terraform.rc", "tofu.rc", "terraform.d"
	}
	// Without a home these would be files of the working directory, which may be the repository.
	if home == "" {
		return []string{named}
	}
	login := filepath.Join(home, dir, "credentials.tfrc.json")
	if named != "" {
		return []string{named, login}
	}
	return []string{filepath.Join(home, terraform), filepath.Join(home, tofu), login}
}

// tokenIn ignores syntax errors: the CLI's own parser is laxer, and a message could quote a token.
func tokenIn(path, host string) string {
	source, err := textfile.Read(path, maxConfigSize)
	if err != nil {
		return ""
	}
	var file *hcl.File
	if strings.HasPrefix(strings.TrimSpace(string(source)), "{") {
		file, _ = json.Parse(source, path)
	} else {
		file, _ = hclsyntax.ParseConfig(source, path, hcl.InitialPos)
	}
	content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "credentials", LabelNames: []string{"host"}}}})
	for _, block := range content.Blocks {
		attributes, _ := block.Body.JustAttributes()
		if attribute := attributes["token"]; attribute != nil && strings.EqualFold(block.Labels[0], host) {
			if value, _ := attribute.Expr.Value(nil); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
				return value.AsString()
			}
		}
	}
	return ""
}
