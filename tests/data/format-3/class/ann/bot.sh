# Plays its first legal move, if it finds its own file in the working folder.
while read -r line; do
  case $line in *'"legal":['*)
    move=${line#*'"legal":['}
    [ -s own.txt ] && echo "{\"move\": ${move%%[],]*}}" || exit 1
  esac
done
