#!/bin/sh
# Keeps one-line notes in a text file.
set -eu
file=${NOTES_FILE:-$HOME/.notes.txt}

case ${1:-} in
  add) printf '%s\n' "${2:?give the text of the note}" >>"$file" ;;
  list) [ ! -f "$file" ] || grep -n '' "$file" ;;
  *) echo "usage: notes.sh add TEXT | list" >&2; exit 2 ;;
esac
