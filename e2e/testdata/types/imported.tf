# The emulator never gives this key the state that the provider waits for on
# creation, so the test makes it with the SDK and imports it.
resource "aws_kms_replica_external_key" "replica" {
  region          = "eu-west-1"
  primary_key_arn = aws_kms_external_key.primary.arn
}
