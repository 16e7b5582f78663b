package backup

import (
	"encoding/json"
	"testing"
)

// Scripts read the manifests of old backups and new ones alike, so keys may only be added.
func TestTheManifestKeepsItsKeys(t *testing.T) {
	const stored = `{"created":"2026-03-01T09:15:00Z","complete":true,"states":[{"location":"s3://b/k","root":"app",` +
		`"workspace":"blue","file":"001-k.tfstate.backup","sha256":"00","serial":7,"lineage":"a"}],"gaps":[]}`
	var list manifest
	if err := json.Unmarshal([]byte(stored), &list); err != nil {
		t.Fatal(err)
	}
	if written, err := json.Marshal(list); err != nil || string(written) != stored {
		t.Errorf("got %s, %v", written, err)
	}
}
