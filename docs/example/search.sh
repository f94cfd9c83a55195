#!/bin/sh
# Prints the notes that contain a word.
set -eu
grep -inF -- "${1:?give a word to look for}" "${NOTES_FILE:-$HOME/.notes.txt}"
