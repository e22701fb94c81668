// Above every tab: the state of the tables, their problems, and dropping files on the page.

import { byId, html } from "../shared/dom.js";
import { redraw } from "../shared/frames.js";
import { call, messageOf, setToken } from "./api.js";
import { action, complaint, pressable, text } from "./controls.js";
import { now } from "./game.js";

/** @import { Folder, Place, Problem } from "./game.js" */

const FILE_MIB_MAX = 16;

let showsWarnings = false;
/** @type {string | undefined} */
let dropError;

/**
 * As a spreadsheet names a cell: `skills!D14`. A JSON file has only lines.
 * @param {Place} place
 * @param {string} [cell]
 */
export function placeWords({ file, sheet, row }, cell) {
  const where = sheet ?? file ?? "";
  return cell ? `${where}!${cell}` : `${where}${row ? `:${row}` : ""}`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {File[]} files */
async function drop(files) {
  dropError = undefined;
  for (const file of files) {
    if (file.size > FILE_MIB_MAX * 2 ** 20) {
      dropError = `${file.name} is larger than the limit of ${FILE_MIB_MAX} MiB.`;
    } else {
      await call("PUT", `dropped?name=${encodeURIComponent(file.name)}`, file).catch((error) => {
        dropError = `${file.name}: ${messageOf(error)}`;
      });
    }
  }
  redraw();
}

export function startDropping() {
  const hint = byId("drop-hint");
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      hint.hidden = false;
    }
  });
  addEventListener("dragleave", ({ relatedTarget }) => (hint.hidden ||= relatedTarget === null));
  addEventListener("drop", (event) => {
    event.preventDefault();
    hint.hidden = true;
    drop([...(event.dataTransfer?.files ?? [])]);
  });
}

function filePicker() {
  const onchange = async (/** @type {Event} */ { target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    await drop([...(input.files ?? [])]);
    input.value = "";
  };
  return html(
    "label.button.small.picker",
    { key: "picker", title: "Or drop it anywhere on the page" },
    "Try a workbook…",
    html("input.spoken", { type: "file", multiple: true, onchange }),
  );
}

/** @param {Folder} folder */
export function folderState({ folder, errors, warnings }) {
  const toggle = () => (showsWarnings = !showsWarnings);
  const time = now.savedAt?.toLocaleTimeString();
  return [
    time && html("small.saved-at", { key: `read ${time}` }, `Read at ${time}`),
    html("code.folder", { key: "folder", title: folder }, folder.split("/").filter(Boolean).at(-1)),
    html(
      errors > 0 ? "span.state.bad" : "span.state.good",
      { key: "state", role: "status" },
      errors > 0 ? counted(errors, "error") : "No errors",
    ),
    warnings > 0 &&
      pressable(
        ".state.warn",
        toggle,
        { "aria-expanded": showsWarnings },
        counted(warnings, "warning"),
      ),
    filePicker(),
  ];
}

/** @param {Problem} problem */
function problemLine(problem) {
  const { severity, file, sheet, cell, column, message } = problem;
  return html(
    `li.${severity}`,
    {},
    html("code.place", {}, placeWords(problem, cell)),
    html("span", {}, column && html("b", {}, `${column}: `), message),
    html("small", {}, sheet && file),
  );
}

/** @param {Folder} folder */
function problemList({ errors, good, problems }) {
  const shown = problems.filter(({ severity }) => severity === "error" || showsWarnings);
  const meanwhile = good
    ? "Until these are mended, all below shows the last tables that were good."
    : "Mend these and save, and the workbench opens.";
  return (
    shown.length > 0 &&
    html(
      errors > 0 ? "section.panel.problems.bad" : "section.panel.problems",
      { key: "problems", "aria-label": "Problems" },
      errors > 0 && html("p", {}, html("b", {}, "The tables are refused. "), meanwhile),
      html("ul", { tabindex: 0 }, shown.map(problemLine)),
    )
  );
}

/** @param {Folder} folder */
function droppedNote({ dropped }) {
  const forget = () => call("DELETE", "dropped").catch((error) => (dropError = messageOf(error)));
  return (
    dropped.length > 0 &&
    html(
      "p.notice",
      { key: "dropped" },
      html(
        "span",
        {},
        "Trying ",
        html("b", {}, dropped.join(", ")),
        " from memory. The folder is unchanged.",
      ),
      action("Back to the folder", forget),
    )
  );
}

export function notices() {
  const { folder, trouble } = now;
  if (trouble?.code === "unauthorized") {
    return html(
      "p.notice",
      { key: "token" },
      "This workbench needs its token, which is in the link that it printed, or in its token file.",
      text("Token", "", setToken, { type: "password", placeholder: "Paste it, and press Enter" }),
    );
  }
  return [
    complaint(trouble?.message ?? dropError),
    folder && droppedNote(folder),
    folder && problemList(folder),
  ];
}
