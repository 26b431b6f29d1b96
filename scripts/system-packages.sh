#!/bin/sh
# Installs Pango, which WeasyPrint needs and pip does not bring, if the Python named by $1 cannot load it.
set -eu
export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib:/usr/local/lib
if "$1" -c 'import sys, weasyprint.text.ffi as ffi; sys.exit(not ffi.harfbuzz_subset)' >/dev/null 2>&1; then
    exit 0
fi
if command -v apt-get >/dev/null; then
    packages="libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    echo "Pango is missing, and PDFs need it. Installing it with: $as_root apt-get install $packages"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $packages
elif command -v brew >/dev/null; then
    echo "Pango is missing, and PDFs need it. Installing it with: brew install pango"
    brew install pango
elif ! "$1" -c 'import weasyprint' >/dev/null 2>&1; then
    echo "Pango is missing, and PDFs need it. Install it with your system's package manager, then run this again." >&2
    exit 1
fi
