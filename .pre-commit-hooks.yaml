# `verbose` lets infos through when the hook passes, and `--quiet` keeps a clean run silent.
# `require_serial` gives one process all the names, so that a finding is printed once.
- id: pulint
  name: pulint
  description: Checks ignoreChanges, replaceOnChanges and edits against provider schemas
  entry: pulint check --quiet
  language: rust
  # The first line is what pulint reads. An edit to one of the others is listed as unchecked.
  files: &files |
    (?x)
    \.([cm]?[jt]s|[jt]sx|py|ya?ml|json|tf|tofu|tfvars)$
    | \.(go|cs|fsx?|vb|java|kt|scala|sc|cue|jsonnet|libsonnet|pkl)$
    | \.((cs|fs|vb)proj|slnx?|props|targets|gradle(\.kts)?|sbt|versions\.toml)$
    | (^|/)(go\.(mod|sum|work|work\.sum)|pom\.xml|gradle\.(properties|lockfile))$
    | (^|/)([Nn]u[Gg]et\.[Cc]onfig|paket\.(dependencies|lock|references))$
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
