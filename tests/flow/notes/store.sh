save() { printf '%s\n' "$1" >>"${NOTES:-notes.txt}"; }
load() { [ ! -f "${NOTES:-notes.txt}" ] || cat "${NOTES:-notes.txt}"; }
