# Called by release.yml, which attaches every artifact named `artifacts-*` to the release.
name: wheels
on:
  workflow_call:
    inputs:
      plan:
        required: true
        type: string
permissions:
  contents: read
jobs:
  wheel:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { runner: macos-14, target: aarch64-apple-darwin, flags: "" }
          - { runner: macos-14, target: x86_64-apple-darwin, flags: "" }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, flags: "" }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - name: Build
        shell: bash
        env:
          TARGET: ${{ matrix.target }}
          FLAGS: ${{ matrix.flags }}
        run: |
          rustup target add "$TARGET"
          read -ra flags <<<"$FLAGS"
          pipx run --spec 'maturin[zig]>=1.8,<2' maturin build --release --target "$TARGET" --out wheels "${flags[@]}"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: artifacts-wheel-${{ matrix.target }}
          path: wheels/*.whl
