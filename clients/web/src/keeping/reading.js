// Lists that the server works out for this player, which the page reads again as the player changes.

import { catalog } from "../../shared/catalog.js";
import { redraw } from "../../shared/frames.js";
import { onExit, session } from "../session.js";

/** @typedef {{cause: unknown, subject: string, tables: object}} Asking */

export const RETRY_MS = 2000;

/**
 * Returns a function for drawing with. It gives the latest answer about its `subject`, and asks
 * again whenever the tables or its `cause` are not those of the last asking.
 * @template Answer
 * @param {(subject: string) => Promise<Answer | undefined>} read Nothing if it failed.
 * @returns {(cause: unknown, subject?: string) => Answer | undefined}
 */
export function reading(read) {
  /** @type {Asking | undefined} */
  let asked;
  /** @type {{subject: string, answer: Answer} | undefined} */
  let latest;
  onExit(() => (asked = latest = undefined));

  /** @param {Asking} asking */
  async function renew(asking) {
    asked = asking;
    const answer = await read(asking.subject);
    if (answer === undefined) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    if (asked === asking) {
      asked = answer === undefined ? undefined : asking;
      latest = answer === undefined ? latest : { subject: asking.subject, answer };
      redraw();
    }
  }

  return (cause, subject = "") => {
    const isCurrent =
      asked?.tables === catalog && asked.cause === cause && asked.subject === subject;
    if (!isCurrent && session.content !== "") {
      renew({ cause, subject, tables: catalog });
    }
    return latest?.subject === subject ? latest.answer : undefined;
  };
}

/**
 * @template {{next?: string}} Page
 * @param {(after: string | undefined) => Promise<Page | undefined>} readPage
 * @returns {Promise<Page[] | undefined>} Nothing if one failed.
 */
export async function allPages(readPage) {
  const pages = [];
  /** @type {Page | undefined} */
  let page;
  do {
    page = await readPage(page?.next);
    if (page === undefined) {
      return undefined;
    }
    pages.push(page);
  } while (page.next !== undefined);
  return pages;
}
