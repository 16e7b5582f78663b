//go:build e2e

package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

const providerVersion = "6.46.0"

var pinned = []string{"terraform=1.15.5", "terraform-provider-aws=" + providerVersion, "moto=5.1.22"}

// tools are the paths of the two programs, and of a directory that mirrors the AWS provider.
type tools struct{ terraform, moto, plugins string }

// findTools prefers a complete set: a conda environment on PATH, an earlier installation or a
// new one. Loose programs on PATH come last, since they need the Terraform Registry for the provider.
var findTools = sync.OnceValues(func() (tools, error) {
	loose, isOnPath := onPath()
	if loose.plugins != "" {
		return loose, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return tools{}, err
	}
	prefix := filepath.Join(cache, "takeover-lab", "env")
	if found, ok := inPrefix(prefix); ok {
		return found, nil
	}
	if _, err := exec.LookPath("micromamba"); err == nil {
		return install(prefix)
	}
	if !isOnPath {
		return tools{}, fmt.Errorf("the end-to-end tests need terraform and moto_server on PATH: install Terraform and run "+
			"\"pip install 'moto[server]'\", or install micromamba, with which they install %s themselves", strings.Join(pinned, ", "))
	}
	if loose.plugins, err = downloadProvider(loose.terraform, filepath.Join(cache, "takeover-lab", "provider")); err != nil {
		return tools{}, fmt.Errorf("the AWS provider was not downloaded; with micromamba on PATH, it comes from conda-forge instead: %w", err)
	}
	return loose, nil
})

func onPath() (tools, bool) {
	terraform, terraformErr := exec.LookPath("terraform")
	moto, motoErr := exec.LookPath("moto_server")
	if terraformErr != nil || motoErr != nil {
		return tools{}, false
	}
	return tools{terraform, moto, pluginsOf(filepath.Dir(filepath.Dir(terraform)))}, true
}

func inPrefix(prefix string) (tools, bool) {
	terraform, terraformErr := exec.LookPath(filepath.Join(prefix, "bin", "terraform"))
	moto, motoErr := exec.LookPath(filepath.Join(prefix, "bin", "moto_server"))
	found := tools{terraform, moto, pluginsOf(prefix)}
	return found, terraformErr == nil && motoErr == nil && found.plugins != ""
}

// pluginsOf returns a conda environment's plugins directory, if the AWS provider is in it.
func pluginsOf(prefix string) string {
	plugins := filepath.Join(prefix, "plugins")
	if matches, _ := filepath.Glob(filepath.Join(plugins, "*", "hashicorp", "aws")); len(matches) == 0 {
		return ""
	}
	return plugins
}

func install(prefix string) (tools, error) {
	fmt.Fprintf(os.Stderr, "Installing %s into %s\n", strings.Join(pinned, ", "), prefix)
	args := append([]string{"create", "-y", "-q", "-p", prefix, "-c", "conda-forge"}, pinned...)
	if _, err := output(exec.Command("micromamba", args...)); err != nil {
		return tools{}, err
	}
	found, ok := inPrefix(prefix)
	if !ok {
		return tools{}, fmt.Errorf("%s lacks terraform, moto_server or the AWS provider: remove it and run again", prefix)
	}
	return found, nil
}

// downloadProvider lets Terraform fetch the provider once, with the user's own settings. What init unpacks is laid out as a mirror.
func downloadProvider(terraform, dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	config := fmt.Sprintf(`{"terraform": {"required_providers": {"aws": {"source": "hashicorp/aws", "version": %q}}}}`, providerVersion)
	if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), []byte(config), 0o644); err != nil {
		return "", err
	}
	data := filepath.Join(dir, ".terraform")
	cmd := exec.Command(terraform, "init", "-upgrade", "-input=false", "-no-color")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TF_DATA_DIR="+data, "CHECKPOINT_DISABLE=1")
	_, err := output(cmd)
	return filepath.Join(data, "providers"), err
}
