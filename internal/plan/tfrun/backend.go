package tfrun

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/takeover/takeover/internal/text/phrase"
)

// setBackend gives the root a local backend that holds the state. That is in place
// before init, so that providers which only the state names are installed too.
func (c *Copy) setBackend(options Options) error {
	workspace := cmp.Or(options.Workspace, "default")
	if url.PathEscape(workspace) != workspace || !filepath.IsLocal(workspace) || workspace == "." {
		return phrase.New("plan.bad-workspace", "%q is not a name that Terraform allows for a workspace", workspace)
	}
	workspaces, defaultState := filepath.Join(c.dir, "workspaces"), filepath.Join(c.dir, "default.tfstate")
	state := defaultState
	if workspace != "default" {
		state = filepath.Join(workspaces, workspace, "terraform.tfstate")
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(state), 0o700), c.Write(dataDir+"/environment", []byte(workspace))); err != nil {
		return err
	}
	if options.State != nil {
		reader := bufio.NewReader(options.State)
		head, _ := reader.Peek(reader.Size())
		options.encrypted = bytes.Contains(head, []byte(`"encrypted_data"`)) && !bytes.Contains(head, []byte(`"terraform_version"`))
		if err := writeFrom(state, reader, 0o600); err != nil {
			return fmt.Errorf("copying the state: %w", err)
		}
	}
	if c.program.Tofu && !options.encrypted {
		if err := c.dropEncryption(); err != nil {
			return err
		}
	}
	file := hclwrite.NewEmptyFile()
	local := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("backend", []string{"local"}).Body()
	local.SetAttributeValue("path", cty.StringVal(defaultState))
	local.SetAttributeValue("workspace_dir", cty.StringVal(workspaces))
	return c.Write(c.lastName("override.tf"), file.Bytes())
}

// lastName returns a name with an ending that sorts after every file of the root,
// since of override files and of variable files the last wins.
func (c *Copy) lastName(ending string) string {
	stem := "~takeover"
	entries, _ := os.ReadDir(c.root)
	for _, entry := range entries {
		if name := entry.Name(); name >= stem && (strings.Contains(name, ".tf") || strings.Contains(name, ".tofu")) {
			// Raising the first byte that can be raised keeps the name short.
			end := strings.IndexFunc(name, func(r rune) bool { return r < '~' })
			stem = name[:end] + "~takeover"
		}
	}
	return stem + "_" + ending
}

func writeFrom(path string, content io.Reader, mode os.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Close())
}
