// Which part of the workbench is shown.

/** @typedef {"tables" | "battle" | "balance" | "scenarios"} Tab */

/** @type {[Tab, string][]} */
export const TABS = [
  ["tables", "Tables"],
  ["battle", "Battle"],
  ["balance", "Balance"],
  ["scenarios", "Scenarios"],
];

export function currentTab() {
  return TABS.find(([id]) => location.hash === `#${id}`)?.[0] ?? "tables";
}

/** @param {Tab} tab */
export function openTab(tab) {
  location.hash = tab;
}
