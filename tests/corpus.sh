#!/usr/bin/env bash
# Compares the program with the original tools' answers and the planted causes,
# if a corpus lies beside the checkout. corpus-disputes.txt lists the checks that demand a wrong
# answer, each with the evidence.
# Under the sanitizers this takes very long, so `./dev sanitize` leaves it out. To run it there, use
# `ctest --test-dir build-sanitize -R corpus`.
# Usage: corpus.sh PROGRAM PLUGIN
set -euo pipefail

tests=$(dirname "$0")
corpora=$tests/../../shared
if [[ ! -e $corpora/tools/conform ]]; then
  echo "skipped: there is no conformance corpus beside this checkout"
  exit 77
fi
conform=(python3 "$corpora/tools/conform" --analyzer "$1" --disputed "$tests/corpus-disputes.txt")
if [[ -d $corpora/corpus/$2 ]]; then "${conform[@]}" "$2/"; fi

# A case moves to the first corpus some time after the program has learnt to pass it.
if [[ -d $corpora/corpus-next/$2 ]]; then
  "${conform[@]}" --corpus "$corpora/corpus-next" "$2/"
fi
