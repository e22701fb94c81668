// The chat's panel.

import { byId, html, render } from "../../shared/dom.js";
import { isOffered } from "../session.js";
import { drawChatBox, startChatBox, worldSwitch } from "./box.js";
import { drawDrawerHandle, startDrawer } from "./drawer.js";
import { drawChatFeed, startChatFeed } from "./feed.js";

export function startChat() {
  startChatFeed();
  startChatBox();
  startDrawer();
}

export function drawChat() {
  byId("chat-panel").hidden = !isOffered("chat");
  render(byId("chat-heading"), html("h2", {}, "Chat"), worldSwitch());
  drawChatFeed();
  drawChatBox();
  drawDrawerHandle();
}
