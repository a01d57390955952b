name: pulint
on:
  pull_request:
  merge_group:
permissions: {}
concurrency:
  group: pulint-${{ github.ref }}
  cancel-in-progress: true
jobs:
  pulint:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: YOUR_ORG/pulint@VERSION
