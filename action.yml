name: pulint
description: Says what a pull request will delete or replace when it is deployed, with no credentials
branding:
  icon: shield
  color: purple
inputs:
  path:
    description: The folder to check, from the root of the repository
    default: .
  base:
    description: The branch or commit to compare with. By default, what the event merges into or starts from
    default: ""
  fail-on:
    description: info, warning, error or unchecked. By default, what pulint.toml says
    default: ""
  comment:
    description: Whether to keep a comment on the pull request
    default: "true"
  binary:
    description: A pulint to run, in place of the release that belongs to this version of the action
    default: ""
  token:
    description: Fetches the base and writes the comment
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: install
      name: Get pulint
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        RELEASES_OF: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    - id: base
      name: Fetch the base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/fetch-base.sh"
    - id: review
      name: Plan and check
      shell: bash
      env:
        PULINT: ${{ steps.install.outputs.binary }}
        BASE: ${{ steps.base.outputs.base }}
        FOLDER: ${{ inputs.path }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"
    # Also after a failure, so that an earlier comment does not stand for this push.
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        REPORT: ${{ steps.review.outputs.report }}
        FOLDER: ${{ inputs.path }}
        TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"
