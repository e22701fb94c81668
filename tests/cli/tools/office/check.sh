#!/usr/bin/env bash
# Checks that the sample game keeps its hash when LibreOffice saves it, from a workbook and from CSV
# files. With --record it makes saved/ anew from csv/, for the tests that run without LibreOffice.
set -euo pipefail

if [ $# -eq 0 ] || ! command -v soffice >/dev/null; then
    echo "usage: $0 PROGRAM | --record; it needs the package libreoffice-calc" >&2
    exit 2
fi

here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

save() {
    soffice --headless "-env:UserInstallation=file://$folder/profile" \
        --convert-to 'xlsx:Calc MS Excel 2007 XML' "$@"
}

# These options have it turn 150% into a formatted number, and true into a boolean, as typing does.
save_as_typed() {
    save --infilter='CSV:44,34,76,1,,1033,false,true' "$@"
}

if [ "$1" = --record ]; then
    save_as_typed --outdir "$here/saved" "$here"/csv/*.csv
    exit
fi

program=$(realpath "$1")
cd "$folder"
for format in json csv xlsx; do
    "$program" content init "$format" --format "$format"
done
save --outdir saved xlsx/tables.xlsx
save_as_typed --outdir typed csv/*.csv

expected=$("$program" content check --strict json)
for copy in saved typed; do
    diff <(echo "$expected") <("$program" content check --strict "$copy")
done
echo "The same in each: $expected"
