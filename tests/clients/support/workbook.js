// Does to a workbook of `content init` what a designer does in Excel: types rows, and saves.
import fs from "node:fs";
import path from "node:path";
import { inflateRawSync, gzipSync } from "node:zlib";

const END_OF_ZIP = Buffer.from("PK\x05\x06", "latin1");

function unzip(bytes) {
  const parts = new Map();
  const end = bytes.lastIndexOf(END_OF_ZIP);
  for (let at = bytes.readUInt32LE(end + 16); at < end;) {
    const [name, extra, comment] = [28, 30, 32].map((offset) => bytes.readUInt16LE(at + offset));
    const local = bytes.readUInt32LE(at + 42);
    const start = local + 30 + bytes.readUInt16LE(local + 26) + bytes.readUInt16LE(local + 28);
    parts.set(
      bytes.toString("utf8", at + 46, at + 46 + name),
      inflateRawSync(bytes.subarray(start)).toString(),
    );
    at += 46 + name + extra + comment;
  }
  return parts;
}

/** Little-endian numbers, each given as [bytes, value]. */
function numbers(...fields) {
  return Buffer.from(
    fields.flatMap(([size, value]) =>
      Array.from({ length: size }, (_, at) => Math.floor(value / 256 ** at) % 256),
    ),
  );
}

function zip(parts) {
  const [files, directory] = [[], []];
  for (const [name, text] of parts) {
    // A gzip file is the deflated bytes, and then their checksum and size.
    const gzip = gzipSync(text);
    const [data, checksum, size] = [
      gzip.subarray(10, -8),
      gzip.subarray(-8, -4),
      gzip.subarray(-4),
    ];
    const head = [
      numbers([2, 20], [2, 0], [2, 8], [4, 0]),
      checksum,
      numbers([4, data.length]),
      size,
      numbers([2, name.length], [2, 0]),
    ];
    const offset = Buffer.concat(files).length;
    files.push(numbers([4, 0x04034b50]), ...head, Buffer.from(name), data);
    directory.push(
      numbers([4, 0x02014b50], [2, 20]),
      ...head,
      numbers([10, 0], [4, offset]),
      Buffer.from(name),
    );
  }
  const [body, list] = [Buffer.concat(files), Buffer.concat(directory)];
  const end = numbers(
    [4, 0],
    [2, parts.size],
    [2, parts.size],
    [4, list.length],
    [4, body.length],
    [2, 0],
  );
  return Buffer.concat([body, list, END_OF_ZIP, end]);
}

/** The workbook with these rows, `{sheet: [row]}`, after the last of each sheet. */
export function withRows(bytes, added) {
  const parts = unzip(bytes);
  const all = (part, pattern) => [...parts.get(part).matchAll(pattern)];
  const sheets = all("xl/workbook.xml", /<sheet name="(.*?)"/g).map(([, name]) => name);
  const strings = all("xl/sharedStrings.xml", /<t[^>]*>(.*?)<\/t>/gs).map(([, text]) => text);

  for (const [sheet, rows] of Object.entries(added)) {
    const part = `xl/worksheets/sheet${sheets.indexOf(sheet) + 1}.xml`;
    const headings = all(part, /<c r="([A-Z]+)1"[^>]*><v>(\d+)/g);
    const typed = rows.map((row, at) => {
      const number = all(part, /<row /g).length + at + 1;
      const cells = headings
        .filter(([, , index]) => strings[index] in row)
        .map(([, letters, index]) => {
          const text = String(row[strings[index]]).replaceAll("<", "&lt;");
          return `<c r="${letters}${number}" t="inlineStr"><is><t>${text}</t></is></c>`;
        });
      if (cells.length !== Object.keys(row).length) {
        throw new Error(`${sheet} lacks a column of ${Object.keys(row)}`);
      }
      return `<row r="${number}">${cells.join("")}</row>`;
    });
    parts.set(part, parts.get(part).replace("</sheetData>", `${typed.join("")}$&`));
  }
  return zip(parts);
}

/** Excel keeps a lock file, writes under another name, and renames twice. */
export function saveAsExcelDoes(file, bytes) {
  const beside = (name) => path.join(path.dirname(file), name);
  fs.writeFileSync(beside(`~$${path.basename(file)}`), "a designer");
  fs.writeFileSync(beside("4A7F1000"), bytes);
  fs.renameSync(file, beside("9C31B2E0.tmp"));
  fs.renameSync(beside("4A7F1000"), file);
  fs.rmSync(beside("9C31B2E0.tmp"));
}
