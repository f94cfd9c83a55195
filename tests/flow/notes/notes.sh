. ./store/store.sh
case "$1" in
add) save "$2" && echo "added: $2" ;;
list) load ;;
*) exit 2 ;;
esac
