package statestore

import (
	"cmp"
	"path"
	"strings"

	"github.com/takeover/takeover/internal/code/tfconfig"
	"github.com/takeover/takeover/internal/text/shell"
)

// writeBehavior says when init, workspace list, workspace select and state pull write to a backend. The
// table is from each backend's Configure, Workspaces and StateMgr, in Terraform's source and OpenTofu's.
type writeBehavior int

const (
	// The zero value is a backend that always writes, as is assumed of one that is not in the table.
	_ writeBehavior = iota
	// writesAtFirst backends lock and store an empty default state if there is none.
	writesAtFirst
	writesNever
)

// backendType is what is known of one type of backend.
type backendType struct {
	writes writeBehavior
	// since is the first Terraform of which writes is true, if an older one always takes a lock.
	since string
	// read returns the store's own command to print the default workspace's state.
	read func(at backendLocation) string
}

type backendLocation = map[string]string

var backendTypes = map[string]backendType{
	// Consul and PostgreSQL write nothing with the settings that tfconfig adds to their blocks.
	"consul": {writes: writesNever}, "pg": {writes: writesNever},
	"cos": {writes: writesNever}, "oss": {writes: writesNever}, "oci": {writes: writesNever},
	"artifactory": {writes: writesNever}, "etcd": {writes: writesNever}, "inmem": {writes: writesNever},

	"azurerm": {writes: writesAtFirst, since: "0.15.0", read: func(at backendLocation) string {
		return shell.Command("az", "storage", "blob", "download", "--auth-mode", "login", "--no-progress",
			"--account-name", cmp.Or(at["storage_account_name"], "ACCOUNT"),
			"--container-name", cmp.Or(at["container_name"], "CONTAINER"), "--name", at["key"])
	}},
	"gcs": {writes: writesAtFirst, read: func(at backendLocation) string {
		return shell.Command("gcloud", "storage", "cat", "gs://"+path.Join(at["bucket"], at["prefix"], "default.tfstate"))
	}},
	"kubernetes": {writes: writesAtFirst, read: readKubernetes},
	"etcdv3": {writes: writesAtFirst, read: func(at backendLocation) string {
		return shell.Command("etcdctl", "--endpoints", at["endpoints"], "get", "--print-value-only", at["prefix"]+"default")
	}},

	// Manta locks each workspace but the default, and Swift makes its container to list it.
	"manta": {read: func(at backendLocation) string {
		return shell.Command("mget", "-q", path.Join("~~/stor", at["path"], cmp.Or(at["object_name"], "terraform.tfstate")))
	}},
	"swift": {read: func(at backendLocation) string {
		return shell.Command("openstack", "object", "save", "--file", "-",
			cmp.Or(at["container"], at["path"]), cmp.Or(at["state_name"], "tfstate.tf"))
	}},
}

// readKubernetes joins the parts of a state, which is gzipped and may be spread over several Secrets.
func readKubernetes(at backendLocation) string {
	words := []string{"kubectl"}
	for _, flag := range [][2]string{{"--server", at["host"]}, {"--context", at["config_context"]}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	command := []string{shell.Command(words...)}
	if rest, inHome := strings.CutPrefix(at["config_path"], "~/"); inHome {
		command = append(command, "--kubeconfig", "~/"+shell.Quote(rest))
	} else if rest != "" {
		command = append(command, "--kubeconfig", shell.Quote(rest))
	}
	namespace := `"${KUBE_NAMESPACE:-default}"`
	if at["namespace"] != "" {
		namespace = shell.Quote(at["namespace"])
	}
	selector := "tfstate=true,tfstateWorkspace=default,tfstateSecretSuffix=" + cmp.Or(at["secret_suffix"], "SUFFIX")
	return strings.Join(append(command, "--namespace", namespace, shell.Command("get", "secrets", "--selector", selector,
		"--output", "go-template={{range .items}}{{base64decode .data.tfstate}}{{end}}"), "| gzip -dc"), " ")
}

// onlyReads reports whether Terraform can pull the states of claims on one backend without writing to it.
func onlyReads(claims []Claim) bool {
	for _, claim := range claims {
		writes := backendTypes[claim.Root.Backend.Type].writes
		if writes == writesNever || (writes == writesAtFirst && claim.Target.Other.Initialised) {
			return true
		}
	}
	return false
}

// readByHand says how to get a backend's states without --pull.
func (o *Options) readByHand(root *tfconfig.Root, other *tfconfig.Other) string {
	read := backendTypes[root.Backend.Type].read
	if read == nil {
		return o.pullByHand(root)
	}
	return "save the output of `" + read(other.Location) + "` outside the repository, do the same for any other workspace, " +
		"and pass the files with --state"
}
