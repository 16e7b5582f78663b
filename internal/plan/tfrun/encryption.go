package tfrun

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/takeover/takeover/internal/code/hclfile"
)

// dropEncryption lets OpenTofu read a state that is in clear, which no override can do.
// The keys stay, for the remote states that the root reads.
func (c *Copy) dropEncryption() error {
	if setting := strings.TrimSpace(c.env["TF_ENCRYPTION"]); setting != "" {
		file := hclfile.Parse([]byte(setting), "TF_ENCRYPTION")
		if strings.HasPrefix(setting, "{") {
			file = hclfile.ParseJSON([]byte(setting), "TF_ENCRYPTION.json", encryptionSchema)
		}
		if plain := withoutTargets(file); plain != nil {
			c.env["TF_ENCRYPTION"] = string(plain)
		}
	}
	for _, file := range c.code() {
		if plain := withoutTargets(file, "terraform", "encryption"); plain != nil {
			if err := c.Write(file.Name, plain); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutTargets returns a file less the state and plan blocks under a path, or nil if it has none.
func withoutTargets(file *hclfile.File, path ...string) []byte {
	targets := slices.Concat(blocksAt(file.Body, append(path, "state")...), blocksAt(file.Body, append(path, "plan")...))
	if len(targets) == 0 {
		return nil
	}
	if strings.HasSuffix(file.Name, ".json") {
		return jsonWithoutTargets(file.Source, path)
	}
	// Blanks keep the numbers of the lines.
	plain := bytes.Clone(file.Source)
	for _, target := range targets {
		for i := target.Range().Start.Byte; i < min(target.Range().End.Byte, len(plain)); i++ {
			if plain[i] != '\n' {
				plain[i] = ' '
			}
		}
	}
	return plain
}

func jsonWithoutTargets(source json.RawMessage, path []string) json.RawMessage {
	var list []json.RawMessage
	var object map[string]json.RawMessage
	switch {
	case json.Unmarshal(source, &list) == nil:
		for i := range list {
			list[i] = jsonWithoutTargets(list[i], path)
		}
		source, _ = json.Marshal(list)
	case json.Unmarshal(source, &object) == nil:
		if len(path) == 0 {
			delete(object, "state")
			delete(object, "plan")
		} else if inner, found := object[path[0]]; found {
			object[path[0]] = jsonWithoutTargets(inner, path[1:])
		}
		source, _ = json.Marshal(object)
	}
	return source
}
