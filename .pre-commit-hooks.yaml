# A program may read any file, so the hook is given them all. It is never given a removed one: `always_run` starts it
# anyway, and `--with-removed` has it ask git.
# `verbose` lets infos through when the hook passes, and `--quiet` keeps a clean run silent.
# `require_serial` gives one process all the names, so that a finding is printed once.
- id: pulint
  name: pulint
  description: Stops Pulumi and Terraform edits that delete or replace resources, and checks ignored paths
  entry: pulint check --quiet --with-removed
  language: rust
  types: []
  types_or: [file, symlink]
  always_run: true
  verbose: true
  require_serial: true
- id: pulint-system
  name: pulint
  description: The same, with the pulint that is on PATH
  entry: pulint check --quiet --with-removed
  language: system
  types: []
  types_or: [file, symlink]
  always_run: true
  verbose: true
  require_serial: true
