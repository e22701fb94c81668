#!/usr/bin/env bash
# The sample game keeps its hash when LibreOffice saves it, from a workbook and from CSV files.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

save() {
    soffice --headless "-env:UserInstallation=file://$folder/profile" \
        --convert-to 'xlsx:Calc MS Excel 2007 XML' "$@"
}

for format in json csv xlsx; do
    "$TURNSTONE_PROGRAM" content init "$format" --format "$format"
done
save --outdir saved xlsx/tables.xlsx

# These options have it turn 150% into a formatted number, and true into a boolean, as typing does.
save --outdir typed --infilter='CSV:44,34,76,1,,1033,false,true' csv/*.csv

expected=$("$TURNSTONE_PROGRAM" content check --strict json)
for copy in saved typed; do
    diff <(echo "$expected") <("$TURNSTONE_PROGRAM" content check --strict "$copy")
done
