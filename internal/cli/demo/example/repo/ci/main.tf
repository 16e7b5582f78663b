variable "registry_token" {
  type      = string
  sensitive = true
}

resource "aws_iam_user" "deploy" {
  name = "ci-deploy"
}

resource "aws_iam_user_policy_attachment" "deploy" {
  user       = aws_iam_user.deploy.name
  policy_arn = "arn:aws:iam::aws:policy/PowerUserAccess"
}

resource "aws_iam_access_key" "deploy" {
  user = aws_iam_user.deploy.name
}

resource "aws_ssm_parameter" "registry_token" {
  name  = "/ci/registry-token"
  type  = "SecureString"
  value = var.registry_token
}
