package secrets

import (
	"bytes"
	"testing"
)

var codeWithoutSecret = bytes.Repeat([]byte(`variable "db_password" {
  description = "The password of the database"
  sensitive   = true
}

resource "aws_db_instance" "main" {
  password   = var.db_password
  auth_token = "${random_password.token.result}"
  kms_key_id = "alias/database"
  source     = "git::https://example.com/db.git?ref=v1"
}
`), 4)

func TestCodeThatOnlyRefersToSecretsIsNotParsed(t *testing.T) {
	if NewSearcher().MayHoldLiteral(codeWithoutSecret) {
		t.Error("it passed the filter")
	}
}

func BenchmarkCodeWithoutSecret(b *testing.B) {
	s := NewSearcher()
	b.SetBytes(int64(len(codeWithoutSecret)))
	for b.Loop() {
		_ = s.MayHoldLiteral(codeWithoutSecret)
	}
}
