# shellcheck shell=bash
# Functions that print DUCC's JSON records, for the cases of the ducc plugin.

# item SEQ [FIELD=VALUE...] prints a work item that was handed out at 1000 ms, began at 1010 and
# ended at 1100. The given fields come last, so they replace these defaults.
item() {
  local field
  printf '{"seqNo":"%s","wiId":"doc%s","node":"n1","pid":"70","state":"ended",' "$1" "$1"
  printf '"millisAtStart":1000,"millisAtQueued":1001,"millisAtOperating":1010,"millisAtFinish":1100'
  for field in "${@:2}"; do
    case $field in
      millis*) printf ',"%s":%s' "${field%%=*}" "${field#*=}" ;;
      *) printf ',"%s":"%s"' "${field%%=*}" "${field#*=}" ;;
    esac
  done
  echo '}'
}

# Reads a table of annotators, and prints the summary of a job with two work items. The table's
# header is "path name total max min items", and "-" stands for an empty path.
summary() {
  local path name total max min items comma=
  printf '{"map":{'
  read -r
  while read -r path name total max min items; do
    path=${path#-}
    printf '%s"%s":{"name":"%s","uniqueName":"%s",' "$comma" "$path" "$name" "$path"
    printf '"analysisTime":{"value":%s},"numProcessed":{"value":%s},' "$total" "$items"
    printf '"analysisTimeMin":{"value":%s},"analysisTimeMax":{"value":%s}}' "$min" "$max"
    comma=,
  done
  echo '},"casCount":2}'
}
