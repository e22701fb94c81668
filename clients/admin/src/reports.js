// Players' reports, each with the lines that it is about.

import { html } from "../shared/dom.js";
import { momentWords } from "../shared/time.js";
import { actions, buttonsFor } from "./actions.js";
import { pager, readPage } from "./lists.js";
import { badge } from "./parts.js";

/** @import { Report } from "./api.js" */

/** @param {Report["lines"]} lines */
function transcript(lines) {
  const items = lines.map(({ said_at, channel, text }) =>
    html(
      "li",
      {},
      html("span.quiet", {}, new Date(said_at).toLocaleTimeString()),
      badge(channel, "quiet"),
      html("bdi", {}, text),
    ),
  );
  return items.length > 0
    ? html("ol", { tabindex: 0, "aria-label": "What was said" }, items)
    : html("p.quiet", {}, "The reporter had lately been sent nothing by them.");
}

/** @param {Report} report */
function reportCard(report) {
  const { id, player, name, closed_at } = report;
  return html(
    "article.card.report",
    { key: id },
    html("h2", {}, html("bdi", {}, name), " ", html("code.quiet", {}, player)),
    html(
      "p",
      {},
      html("bdi", { title: report.reporter }, report.reporter_name),
      ` reported them on ${momentWords(report.made_at)}: `,
      html("q", {}, html("bdi", {}, report.reason)),
    ),
    transcript(report.lines),
    closed_at === undefined
      ? html(
          "footer",
          {},
          buttonsFor({ id: player, name }, [actions.rename, actions.mute, actions.ban], id),
          buttonsFor({ id, name: `the report on ${name}` }, [actions.close]),
        )
      : html("p.quiet", {}, `Closed on ${momentWords(closed_at)}. `, html("bdi", {}, report.note)),
  );
}

/**
 * @param {"reports" | "closed-reports"} view
 * @param {string} after
 * @returns {Promise<Node[]>}
 */
export async function showReports(view, after) {
  const isOpen = view === "reports";
  const status = isOpen ? "open" : "closed";
  /** @type {{entries: Report[], next?: string}} */
  const { entries, next } = await readPage("reports", { after, status });
  const other = isOpen
    ? html("a", { href: "#closed-reports" }, "Show closed reports")
    : html("a", { href: "#reports" }, "Show open reports");

  return [
    html("p", {}, other),
    ...(entries.length > 0
      ? entries.map(reportCard)
      : [html("p.card.quiet", {}, `There are no ${status} reports.`)]),
    pager(view, after, next),
  ];
}
