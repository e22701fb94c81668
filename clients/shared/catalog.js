// The game's tables as far as the page knows them, and the names that they give to ids.

/** @import { Assets, Catalog } from "./sdk/types/protocol.js" */

/** @type {Catalog} */
export let catalog = {};

/** @param {Catalog} tables */
export function setCatalog(tables) {
  catalog = tables;
}

/**
 * @template {keyof Catalog} Table
 * @param {Table} table
 * @param {string} id
 * @returns {NonNullable<Catalog[Table]>[number] | undefined}
 */
export function rowOf(table, id) {
  return catalog[table]?.find((row) => row.id === id);
}

/**
 * An id as words: `no_target` is "no target".
 * @param {string} id
 */
export function wordsOf(id) {
  return id.replaceAll("_", " ");
}

/**
 * @param {keyof Catalog} table
 * @param {string} id
 */
export function nameOf(table, id) {
  return rowOf(table, id)?.name ?? wordsOf(id);
}

/**
 * A name that a battle's message carries, in the catalog's language. A nickname stays as it is.
 * @param {keyof Catalog} table
 * @param {string} id
 * @param {string} name
 */
export function translated(table, id, name) {
  const row = rowOf(table, id);
  return row?.original_name === name ? row.name : name;
}

/**
 * What a pick asks, in the catalog's language.
 * @param {string} text
 */
export function questionOf(text) {
  return catalog.questions?.find((row) => row.original_name === text)?.name ?? text;
}

/**
 * A price or a reward, as phrases such as "20 gold".
 * @param {Assets} assets
 */
export function assetWords({ gold, exp, items }) {
  return [
    ...(gold > 0 ? [`${gold} gold`] : []),
    ...(exp > 0 ? [`${exp} exp`] : []),
    ...items.map(({ item, count }) => `${count} × ${nameOf("items", item)}`),
  ];
}

/**
 * What to call a tag. Only an element has a name of its own.
 * @param {string} tag
 */
export function tagName(tag) {
  return rowOf("elements", tag)?.name ?? wordsOf(tag);
}
