# Both read the whole repository, offline. A user's own args replace those given here.
- id: takeover-secrets
  name: takeover secrets
  description: Finds secrets in Terraform states, variable files and their git history.
  language: golang
  entry: takeover secrets --offline --allow-gaps
  args: [--fail-on, high]
  pass_filenames: false
  always_run: true
  verbose: true # Else a pass would hide the gaps.

- id: takeover-policy
  name: takeover policy
  description: Finds IAM policies that pass plan and fail apply, or are dangerous.
  language: golang
  entry: takeover policy --offline
  args: [--fail-on, high]
  pass_filenames: false
  files: \.(tf|tofu|tfvars|hcl|json|tpl|tftpl|tmpl|ya?ml)$
