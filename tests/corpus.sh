#!/usr/bin/env bash
# Compares the program with the original tools' answers and the planted causes,
# if a corpus lies beside the checkout.
# Usage: corpus.sh PROGRAM PLUGIN
set -euo pipefail

conform=$(dirname "$0")/../../shared/tools/conform
if [[ ! -e $conform ]]; then
  echo "skipped: there is no conformance corpus beside this checkout"
  exit 77
fi
exec python3 "$conform" --analyzer "$1" "$2/"
