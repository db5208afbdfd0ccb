# Completion of thresher and thresher-cli. Commands and options are read from --help.
# shellcheck shell=bash

# usage: _thresher_list_values COMMAND LONG_OPTION
_thresher_list_values() {
  case "$1 $2" in
  'report --format') echo text csv jsonl ;;
  'flame --format') echo folded svg text csv json ;;
  *' --format') echo text csv json ;;
  'tasks --table') echo processes threads ;;
  'latency --table') echo tasks worst ;;
  'stats --table') echo tasks processes cpus events slices interrupts counters counter_values ;;
  'compare --table') echo slices causes latency cpu_time switches interrupts unmatched ;;
  'record --preset') echo scheduling interrupts power syscalls block causes ;;
  'record --tracer') echo function function_graph ;;
  'record --clock') echo local global mono mono_raw boot tai ;;
  'record --user') compgen -u ;;
  *' --mask') echo text graph event text,graph text,event graph,event ;;
  esac
}

# usage: _thresher_offer PREFIX COMPGEN_OPTION...
_thresher_offer() { mapfile -t COMPREPLY < <(compgen "${@:2}" -- "$1"); }

# usage: _thresher_read_options PROGRAM [COMMAND]
# Fills the caller's long_names, by short and long name, and placeholders, by long name.
_thresher_read_options() {
  local line pattern='^  ((-[[:alnum:]]), )?(--[[:alnum:]-]+)(=([^ ]+))?'

  while IFS= read -r line; do
    [[ $line =~ $pattern ]] || continue
    long_names[${BASH_REMATCH[3]}]=${BASH_REMATCH[3]}
    long_names[${BASH_REMATCH[2]:-${BASH_REMATCH[3]}}]=${BASH_REMATCH[3]}
    placeholders[${BASH_REMATCH[3]}]=${BASH_REMATCH[5]}
  done < <(LC_ALL=C "$@" --help 2>/dev/null)
}

# usage: _thresher_complete_arguments PREFIX PROGRAM [COMMAND]
_thresher_complete_arguments() {
  local prefix=$1 command=${3:-} option='' has_operand='' word index
  local -A long_names=() placeholders=()

  _thresher_read_options "${@:2}"

  # Bash splits a word at = and :, so what follows either is more of a value.
  for ((index = $# - 1; index < COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if [[ $word == [=:] || ${COMP_WORDS[index + 1]} == : ]]; then
      option=${option:-?}
    elif [[ $option ]]; then
      option=
    elif [[ $word == -?* ]]; then
      option=${long_names[$word]:-}
      [[ $option && ${placeholders[$option]} ]] || option=
    else
      has_operand=yes
    fi
  done

  if [[ $command == record && $has_operand ]]; then
    compopt -o default
  elif [[ $option && ${placeholders[$option]:-} =~ ^(FILE|FOLDER)$ ]]; then
    compopt -o default
  elif [[ $option ]]; then
    _thresher_offer "$prefix" -W "$(_thresher_list_values "$command" "$option")"
  elif [[ $prefix == -* ]]; then
    _thresher_offer "$prefix" -W "${!placeholders[*]}"
  elif [[ $command == record && $prefix != */* ]]; then
    _thresher_offer "$prefix" -c
  elif [[ $command != list ]]; then
    compopt -o default
  fi
}

_thresher() { _thresher_complete_arguments "$2" "${1/#\~\//$HOME/}"; }

_thresher_cli() {
  local program=${1/#\~\//$HOME/}

  if ((COMP_CWORD > 1)); then
    _thresher_complete_arguments "$2" "$program" "${COMP_WORDS[1]}"
  elif [[ $2 == -* ]]; then
    _thresher_offer "$2" -W '--help --version'
  else
    _thresher_offer "$2" -W "$(LC_ALL=C "$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p')"
  fi
}

complete -F _thresher thresher
complete -F _thresher_cli thresher-cli
