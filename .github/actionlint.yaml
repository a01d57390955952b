paths:
  .github/workflows/release.yml:
    # Remarks on style, in scripts that dist generates.
    ignore: ["SC2086:info", "SC2129:style"]
