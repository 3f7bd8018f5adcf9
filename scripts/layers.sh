#!/usr/bin/env bash
# Refuses an import from the same layer or a higher one. The layers are those in the table of docs/architecture.md.
set -euo pipefail
cd "$(dirname "$0")/../crates/world/src"

declare -A layers
while read -r layer module; do
    layers[$module]=$layer
done < <(sed -nE 's/^\| ([0-9]) \| `([a-z]+)` \|.*/\1 \2/p' ../../../docs/architecture.md)

status=0
refuse() {
    echo "crates/world/src/$*" >&2
    status=1
}

for file in $(find . -name '*.rs' ! -name lib.rs | cut -c3-); do
    own=${file%%/*}
    [[ -v layers[$own] ]] || { refuse "$file: docs/architecture.md gives it no layer"; continue; }
    # Comments may link to anything.
    code=$(sed 's|//.*||' "$file")
    for module in $(grep -oP '\bcrate::\K(\w+|\S)' <<<"$code" | sort -u); do
        if [[ ! -v layers[$module] ]]; then
            refuse "$file: name the module that crate::$module is from"
        elif [[ $module != "$own" ]] && ((layers[$module] >= layers[$own])); then
            refuse "$file: $own (layer ${layers[$own]}) may not import $module (layer ${layers[$module]})"
        fi
    done
    # As many `super`s as the file is deep lead to the crate's root, and so around the check above.
    depth=$(tr -cd / <<<"${file%/mod.rs}/" | wc -c)
    if grep -qP "^(pub\S* )?use (super::){$depth}" <<<"$code"; then
        refuse "$file: import from another module through crate::"
    fi
done
exit $status
