// The census page's search. Users' text only ever goes in as text nodes.

/**
 * @typedef {object} Resource
 * @property {string} stack
 * @property {string} group
 * @property {string} type
 * @property {string} name
 * @property {[string, string][]} tags
 * @property {boolean} [unreadable]
 * @property {boolean} [untaggable]
 * @property {string[]} [findings]
 */

const PAGE_SIZE = 100;
const MOST_VALUES = 500;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @returns {Promise<Resource[]>} */
function unpack() {
  const base64 = (byId("resources", HTMLElement).dataset.resources ?? "").replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** A select whose first option means "any", so that the empty text can be a choice too. */
class Choice {
  /** @param {string} id */
  constructor(id) {
    this.select = byId(id, HTMLSelectElement);
  }

  /** @param {string[]} texts */
  offer(texts) {
    this.select.replaceChildren(new Option("any"));
    for (const text of texts) this.select.add(new Option(text.trim() === text && text ? text : `"${text}"`, text));
  }

  get chosen() {
    return this.select.selectedIndex > 0 ? this.select.value : undefined;
  }

  set chosen(text) {
    this.select.selectedIndex = Math.max(0, [...this.select.options].findIndex((option, i) => i > 0 && option.value === text));
  }
}

/**
 * The distinct texts, the most frequent first.
 * @param {string[]} texts
 */
function ranked(texts) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([text]) => text);
}

/** @param {Resource} resource */
function searchText({ name, type, stack, tags, findings = [] }) {
  return [name, type, stack, ...tags.map((tag) => tag.join("=")), ...findings].join("\n").toLowerCase();
}

/** @param {Resource} resource */
function row({ name, type, stack, tags, unreadable, untaggable, findings = [] }) {
  const cell = element("td", "", ...tags.flatMap((tag) => [element("span", "chip", tag.join("=")), " "]));
  if (tags.length === 0 && !untaggable) cell.append(element("small", "", unreadable ? "secret or not known yet" : "no tags"));
  cell.append(...findings.map((finding) => element("span", "finding", finding)));
  return element("tr", "", element("td", "", name, element("small", "", type)), element("td", "", stack), cell);
}

const resources = await unpack();
const texts = resources.map(searchText);
const form = byId("filter", HTMLFormElement);
const search = byId("search", HTMLInputElement);
const having = byId("having", HTMLSelectElement);
const count = byId("count", HTMLElement);
const more = byId("more", HTMLButtonElement);
const group = new Choice("group");
const key = new Choice("key");
const value = new Choice("value");
let limit = PAGE_SIZE;

function matching() {
  const words = search.value.toLowerCase().split(/\s+/);
  const [wantedGroup, wantedKey, wantedValue, has] = [group.chosen, key.chosen, value.chosen, having.value === "has"];
  return resources.filter((resource, i) => {
    if (wantedGroup !== undefined && resource.group !== wantedGroup) return false;
    if (!words.every((word) => texts[i].includes(word))) return false;
    if (wantedKey === undefined) return true;
    const carries = resource.tags.some(([k, v]) => k === wantedKey && (wantedValue === undefined || v === wantedValue));
    return carries === has && !resource.unreadable && !resource.untaggable;
  });
}

function show(most = PAGE_SIZE) {
  const found = matching();
  limit = most;
  byId("rows", HTMLElement).replaceChildren(...found.slice(0, limit).map(row));
  more.hidden = found.length <= limit;
  const shown = more.hidden ? "" : `; the first ${limit} are shown`;
  count.textContent = `${found.length} of ${resources.length} resources${shown}.`;
}

/** @param {string} [including] */
function offerValues(including) {
  const wanted = key.chosen;
  const all = ranked(resources.flatMap(({ tags }) => tags.filter(([k]) => k === wanted).map(([, v]) => v)));
  value.offer(all.filter((text, i) => i < MOST_VALUES || text === including));
  value.chosen = including;
}

/** @param {DOMStringMap} filter */
function filterBy(filter) {
  search.value = filter.search ?? "";
  having.value = filter.having ?? "lacks";
  group.chosen = filter.group;
  key.chosen = filter.key;
  offerValues(filter.value);
  show();
}

// The heat map is one stop for Tab, and arrows move within it.
function moveByArrows() {
  const grid = [...document.querySelectorAll(".heat tbody tr")].map((tr) => [...tr.querySelectorAll("button")]);
  /** @type {Record<string, [number, number] | undefined>} */
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  grid[0]?.[0]?.removeAttribute("tabindex");
  grid.forEach((cells, y) => cells.forEach((cell, x) => cell.addEventListener("keydown", (event) => {
    const step = steps[event.key];
    const next = step && grid[y + step[0]]?.[x + step[1]];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  })));
}

const links = [...document.querySelectorAll("button")].filter(({ dataset }) => "key" in dataset || "search" in dataset);
for (const link of links) {
  link.addEventListener("click", () => {
    filterBy(link.dataset);
    byId("resources", HTMLElement).scrollIntoView();
    count.focus({ preventScroll: true });
  });
}
group.offer([...new Set(resources.map((resource) => resource.group))].sort());
// A wanted key may be on no resource at all.
key.offer(ranked([...resources.flatMap(({ tags }) => tags.map(([k]) => k)), ...links.flatMap(({ dataset }) => dataset.key ?? [])]));
key.select.addEventListener("input", () => offerValues());
form.addEventListener("input", () => show());
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  filterBy({});
});
more.addEventListener("click", () => show(limit + 5 * PAGE_SIZE));
moveByArrows();
filterBy({});
