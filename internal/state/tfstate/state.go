// Package tfstate reads Terraform state into one model that depends on no provider version.
package tfstate

import (
	"github.com/takeover/takeover/internal/code/addrs"
	"github.com/takeover/takeover/pkg/result"
)

// Stored is a state at its location, whether or not it could be read.
type Stored struct {
	// Row describes the state for the document.
	Row result.State
	// State is nil unless Row.Status is read or stale.
	State *State
}

// State is the content of one state file.
type State struct {
	// Version is the format's, from 1 to 4, and 0 if Shown.
	Version int
	// Shown marks the output of terraform show -json, which Terraform cannot
	// read back. It has no lineage or serial, so it is no other state's copy.
	Shown            bool
	TerraformVersion string
	Lineage          string
	Serial           uint64
	Instances        []Instance
	Outputs          []Output
	Source           Source
}

// Output is a root output or, before version 4, a module's, named as in
// module.vpc.id. A sensitive one is stored in clear all the same.
type Output struct {
	Name      string
	Value     Value
	Sensitive bool
}

// Instance is one object of a resource or data source.
type Instance struct {
	// Module is the module instance's address, such as module.a["x.y"].module.b.
	Module string
	// Data marks a data source, which owns nothing but may hold secrets.
	Data       bool
	Type, Name string
	// Index is the instance key as an address spells it: [0], ["a"] or nothing.
	Index string
	// Provider is the provider configuration's address, as the state spells it.
	// Where that is lost, each instance has an alias of its own.
	Provider string
	// Deposed is the key of an object that awaits deletion beside its replacement.
	Deposed    string
	Tainted    bool
	Attributes Value
	// Dependencies lists the addresses of the blocks that it was made after, in version 4.
	Dependencies Value
	Identity     Value
	// Sensitive holds the paths that the state marks, null ones included.
	Sensitive []Path
}

// Path leads into attributes: names, map keys and list indexes in decimal.
type Path []string

// Address returns the instance's address as Terraform prints it.
func (i *Instance) Address() string {
	address := i.Type + "." + i.Name + i.Index
	if i.Data {
		address = "data." + address
	}
	return addrs.Join(i.Module, address)
}
