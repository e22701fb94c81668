// Starts the page, and draws it again whenever something has changed.

import { byId, html, render } from "../shared/dom.js";
import { redraw, startFrames } from "../shared/frames.js";
import { takeTokenFromLink } from "./api.js";
import { balancePage } from "./balance/page.js";
import { keepPlan, stopStudy } from "./balance/studies.js";
import { tickBattle } from "./battle/bout.js";
import { battleSide, drawBattle, startBattle } from "./battle/screen.js";
import { showValues } from "./controls.js";
import { folderState, notices, startDropping } from "./folder.js";
import { followFolder, now } from "./game.js";
import { scenariosPage, suite } from "./scenarios.js";
import { setupForm } from "./setup.js";
import { rowList, tablesPage } from "./tables.js";
import { TABS, currentTab } from "./tabs.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Tab } from "./tabs.js" */

/** @type {Record<Tab, {side?: () => Child, page?: () => Child}>} */
const PARTS = {
  tables: { side: rowList, page: tablesPage },
  battle: { side: battleSide },
  balance: { side: setupForm, page: balancePage },
  scenarios: { page: scenariosPage },
};

function draw() {
  const tab = currentTab();
  const links = TABS.map(([id, name]) =>
    html("a", { href: `#${id}`, "aria-current": id === tab }, name),
  );
  render(
    byId("header"),
    html("h1", {}, html("img", { src: "icon.svg", alt: "" }), "Workbench"),
    html("nav", {}, links),
    now.folder && folderState(now.folder),
  );
  render(byId("notices"), notices());

  const { side, page } = now.game ? PARTS[tab] : {};
  const fights = now.game !== undefined && tab === "battle";
  byId("side").hidden = side === undefined;
  byId("page").hidden = page === undefined;
  byId("battle").hidden = byId("reasons").hidden = !fights;
  render(byId("side"), side?.());
  render(byId("page"), page?.());
  if (fights) {
    drawBattle();
  }
  showValues();
}

addEventListener("hashchange", () => {
  takeTokenFromLink();
  suite.forget();
});
addEventListener("resize", redraw);
addEventListener("pagehide", stopStudy);
addEventListener("pagehide", keepPlan);

takeTokenFromLink();
startDropping();
startBattle();
followFolder();
startFrames(draw, (elapsedMs) => currentTab() === "battle" && tickBattle(elapsedMs));
