# `verbose` lets infos through when the hook passes, and `--quiet` keeps a clean run silent.
# `require_serial` gives one process all the names, so that a finding is printed once.
- id: pulint
  name: pulint
  description: Checks ignoreChanges, replaceOnChanges and edits against provider schemas
  entry: pulint check --quiet
  language: rust
  files: &files \.([cm]?[jt]s|[jt]sx|py|ya?ml|json|tf|tofu|tfvars)$
  verbose: true
  require_serial: true
- id: pulint-system
  name: pulint
  description: The same, with the pulint that is on PATH
  entry: pulint check --quiet
  language: system
  files: *files
  verbose: true
  require_serial: true
