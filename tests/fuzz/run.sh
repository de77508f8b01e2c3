#!/usr/bin/env bash
# usage: run.sh BUILD SECONDS [TARGET...]
# Runs each target for SECONDS, one on each core, and prints the executions that libFuzzer counted.
# Its corpus is kept in BUILD/fuzz/TARGET for the next run, and a failing input in
# BUILD/fuzz/TARGET-*. To start from a real log too, copy a small one into the corpus.
set -euo pipefail

work=$1/fuzz
seconds=$2
jobs=${FUZZ_JOBS:-$(nproc)}

# fuzz PROGRAM TARGET
fuzz() {
  local folder=$work/$2 verdict=ok
  mkdir -p "$folder"
  # With this many branches, the entropic schedule takes two thirds of the time. Counting how often
  # a branch is taken would fill the corpus with long inputs. Leaks are still reported at the end.
  FUZZ_TARGET=$2 FUZZ_SEEDS=$folder "$1" "$folder" -max_total_time="$seconds" -max_len=200000 \
    -timeout=25 -rss_limit_mb=4096 -malloc_limit_mb=2100 -print_final_stats=1 -print_funcs=0 \
    -entropic=0 -use_counters=0 -detect_leaks=0 -reload=0 -artifact_prefix="$folder-" \
    >"$folder.log" 2>&1 || verdict="FAILED, see $folder.log"
  printf '%-14s %10s executions %7s a second  %s\n' "$2" \
    "$(sed -n 's/^stat::number_of_executed_units: *//p' "$folder.log")" \
    "$(sed -n 's/^stat::average_exec_per_sec: *//p' "$folder.log")" "$verdict"
  [[ $verdict == ok ]]
}

declare -A program_of
for program in "$1"/bin/fuzz_*; do
  for name in $(FUZZ_TARGET='' "$program"); do program_of[$name]=$program; done
done
names=("${@:3}")
((${#names[@]} > 0)) || mapfile -t names < <(printf '%s\n' "${!program_of[@]}" | sort)
arguments=()
for name in "${names[@]}"; do
  arguments+=("${program_of[$name]:?there is no such target}" "$name")
done

export work seconds
export -f fuzz
printf '%s\0' "${arguments[@]}" | xargs -0 -n 2 -P "$jobs" bash -c 'fuzz "$@"' _ | {
  total=0
  while IFS= read -r line; do
    echo "$line"
    if [[ $line =~ \ ([0-9]+)\ executions ]]; then total=$((total + BASH_REMATCH[1])); fi
  done
  printf '%-14s %10s executions\n' 'in all' "$total"
}
