manual "aws_iam_role" "break-glass" {
  reason = "Must keep working when Terraform does not"
}

manual "aws_s3_bucket" "marigold-tfstate" {
  reason = "Holds the states, so it was made before Terraform could run"
}
