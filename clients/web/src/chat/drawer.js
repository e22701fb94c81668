// On a small screen the chat is a drawer. Wherever it is out of sight, what was said to the player
// or their party is counted on its button and in the tab's title.

import { button, byId, render } from "../../shared/dom.js";
import { redraw } from "../../shared/frames.js";
import { onExit } from "../session.js";

const TITLE = document.title;

let unread = 0;

function isChatInSight() {
  return !document.hidden && byId("chat").getClientRects().length > 0;
}

/**
 * Sets the title at once, since a tab in the background is not drawn.
 * @param {number} count
 */
function setUnread(count) {
  unread = count;
  document.title = count > 0 ? `(${count}) ${TITLE}` : TITLE;
}

/** Counts a line for the player, if they cannot see it. Returns whether it did. */
export function countIfUnseen() {
  const isUnseen = !isChatInSight();
  setUnread(unread + Number(isUnseen));
  return isUnseen;
}

export function openChat() {
  if (!isChatInSight()) {
    byId("chat-panel").classList.add("open");
    byId("chat").scrollTop = byId("chat").scrollHeight;
  }
  redraw();
}

function closeChat() {
  byId("chat-panel").classList.remove("open");
  redraw();
}

export function startDrawer() {
  document.addEventListener("visibilitychange", redraw);
  onExit(() => {
    closeChat();
    setUnread(0);
  });
}

export function drawDrawerHandle() {
  const isOpen = byId("chat-panel").classList.contains("open");
  if (unread > 0 && isChatInSight()) {
    setUnread(0);
  }
  render(
    byId("chat-handle"),
    button(isOpen ? "Close chat" : "Chat", isOpen ? closeChat : openChat, {
      key: "handle",
      "aria-expanded": isOpen,
      "aria-controls": "chat-panel",
      "data-badge": unread || undefined,
    }),
  );
}
