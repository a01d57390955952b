#!/usr/bin/env bash
# Downloads the release that has the action's own version, and gives its path as the output `binary`.
set -euo pipefail
fail() { echo "::error title=pulint::$1"; exit 1; }

if [ -n "$BINARY" ]; then
    echo "binary=$BINARY" >>"$GITHUB_OUTPUT"
    exit
fi
case $RUNNER_OS-$RUNNER_ARCH in
Linux-X64) target=x86_64-unknown-linux-gnu ;;
Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
macOS-X64) target=x86_64-apple-darwin ;;
macOS-ARM64) target=aarch64-apple-darwin ;;
Windows-X64) target=x86_64-pc-windows-msvc ;;
*) fail "There is no release for $RUNNER_OS on $RUNNER_ARCH. Build pulint, and give it as the input 'binary'." ;;
esac
version=$(sed -n '/^version = /{s/[^"]*"\([^"]*\)".*/\1/p;q;}' "$GITHUB_ACTION_PATH/Cargo.toml")
archive=pulint-$target.tar.gz
address=$GITHUB_SERVER_URL/$RELEASES_OF/releases/download/v$version

cd "$(mktemp -d "$RUNNER_TEMP/pulint.XXXXXX")"
for file in "$archive" "$archive.sha256"; do
    curl --fail --silent --show-error --location --retry 3 --output "$file" "$address/$file" ||
        fail "Cannot download $address/$file."
done
sum=$(sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive")
read -r wanted _ <"$archive.sha256" || true
[ "${sum%% *}" = "$wanted" ] || fail "$archive does not match its checksum."
tar -xzf "$archive"
echo "binary=$(find "$PWD" -type f \( -name pulint -o -name pulint.exe \))" >>"$GITHUB_OUTPUT"
