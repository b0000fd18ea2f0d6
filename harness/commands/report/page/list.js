// Lists that can be filtered, and of which one item can be open. A list shows its first items, and
// an item's detail is made when it is opened, so a large campaign opens at once.
/* exported list, paged, tableList */
"use strict";

/**
 * Makes `element` the row that opens the item `key`, and gives the button for it. `describe` makes
 * what goes after the row.
 * @typedef {(key: string, element: HTMLElement, label: Child, describe: () => HTMLElement) =>
 *   HTMLElement} Opener
 */

/**
 * @template Item
 * @typedef {object} Filters
 * @property {string} name Begins the filters' names in the address.
 * @property {string} opens The name, in the address, of the open item's key.
 * @property {(item: Item) => string} key
 * @property {(item: Item) => string} text What the search box looks through.
 * @property {Record<string, (item: Item) => string>} facets Each has a menu.
 */

const PAGE_LENGTH = 50;

/**
 * Draws the first items into `parent`, and gives the button that draws more.
 * @template Item
 * @param {HTMLElement} parent @param {Item[]} items @param {number} first How many.
 * @param {(item: Item) => boolean} isOpen Such an item is drawn in any case.
 * @param {(item: Item) => HTMLElement} draw
 */
function paged(parent, items, first, isOpen, draw) {
  const more = make("button", "more");
  let length = 0;
  /** @param {number} number */
  const extend = (number) => {
    const added = items.slice(length, length + number).map(draw);
    for (const element of added) parent.append(element);
    length += added.length;
    more.hidden = length === items.length;
    more.textContent = `Show more (${count(items.length - length)} left)`;
    return added;
  };
  more.addEventListener("click", () => {
    const button = extend(Math.max(length, PAGE_LENGTH))[0].querySelector("button");
    fitTables();
    if (button) button.focus({ preventScroll: true });
  });
  extend(Math.max(first, items.findIndex(isOpen) + 1));
  return more;
}

/**
 * A search box and the menus. `read` sets them from the address, and says whether that changed
 * the choice.
 * @template Item
 * @param {Item[]} items @param {Filters<Item>} filters
 */
function filterControls(items, { name, text, facets }) {
  const search = make("input", "");
  search.type = "search";
  search.name = `${name}.find`;
  search.placeholder = `Search the ${name}`;
  search.setAttribute("aria-label", search.placeholder);
  const menus = Object.entries(facets).map(([facet, value]) => {
    const values = [...new Set(items.map(value))].filter(Boolean).sort();
    const menu = make("select", "", new Option(`Every ${facet}`, ""),
      ...values.map((one) => new Option(one, one)));
    menu.name = `${name}.${facet}`;
    menu.setAttribute("aria-label", `The ${name}' ${facet}`);
    return { menu, value };
  });
  const controls = [search, ...menus.map(({ menu }) => menu)];
  for (const control of controls) {
    control.setAttribute("autocomplete", "off"); // Or the browser restores a value of its own.
    control.addEventListener("input", () =>
      navigate(control.name, control.value, control === search));
  }
  let chosen = "";
  const read = () => {
    const before = chosen;
    for (const control of controls) {
      const value = addressValue(control.name);
      // A link may be from another campaign, and name a value that this one lacks.
      if (control instanceof HTMLSelectElement &&
          ![...control.options].some((option) => option.value === value)) {
        control.append(new Option(value, value));
      }
      if (control.value !== value) control.value = value;
    }
    chosen = JSON.stringify(controls.map((control) => control.value));
    return chosen !== before;
  };
  const matches = () => {
    const words = search.value.toLowerCase().split(" ");
    return items.filter((item) => {
      const all = text(item).toLowerCase();
      return words.every((word) => all.includes(word)) &&
        menus.every(({ menu, value }) => !menu.value || menu.value === value(item));
    });
  };
  return { controls, read, matches };
}

/**
 * @template Item
 * @param {Item[]} items @param {Filters<Item>} filters
 * @param {(matches: Item[], isOpen: (item: Item) => boolean, opener: Opener) => Child[]} draw
 * @param {(items: Item[]) => number} size How many the reader takes them for.
 */
function list(items, filters, draw, size = (some) => some.length) {
  const { controls, read, matches } = filterControls(items, filters);
  const shown = make("span", "faint");
  const missing = make("p", "missing");
  const body = make("div", "");
  shown.setAttribute("role", "status");
  /** @type {Map<string, {element: HTMLElement, button: HTMLElement, describe(): HTMLElement}>} */
  const rows = new Map();
  /** @type {{key: string, button: HTMLElement, detail: HTMLElement} | null} */
  let open = null;

  /** @type {Opener} */
  const opener = (key, element, label, describe) => {
    const button = make("button", "opener", label);
    button.setAttribute("aria-expanded", "false");
    element.classList.add("opens");
    element.addEventListener("click", () => {
      // The row stays where it is, though one above it may close.
      const top = element.getBoundingClientRect().top;
      navigate(filters.opens, addressValue(filters.opens) === key ? "" : key);
      scrollBy(0, element.getBoundingClientRect().top - top);
    });
    rows.set(key, { element, button, describe });
    return button;
  };

  /** @param {string} key */
  const redraw = (key) => {
    const some = matches();
    rows.clear();
    body.replaceChildren(...some.length ?
      draw(some, (item) => key !== "" && filters.key(item) === key, opener) :
      [note("Nothing matches.")]);
    shown.textContent = `${count(size(some))} of ${count(size(items))}`;
    open = null;
  };

  followAddress((isArrival) => {
    const key = addressValue(filters.opens);
    const isAnother = !open || open.key !== key;
    if (read() || (key && !rows.has(key))) redraw(key);
    if (open && open.key !== key) {
      open.detail.remove();
      open.button.setAttribute("aria-expanded", "false");
      open = null;
    }
    missing.hidden = !key || items.some((item) => filters.key(item) === key);
    missing.textContent = `The address names a ${filters.opens} that is not on this page: ${key}`;
    const chosen = rows.get(key);
    if (open || !chosen) return;
    open = { key, button: chosen.button, detail: chosen.describe() };
    chosen.element.after(open.detail);
    chosen.button.setAttribute("aria-expanded", "true");
    fitTables();
    const blamed = open.detail.querySelector(".blamed");
    if (blamed instanceof HTMLElement && blamed.parentElement) {
      blamed.parentElement.scrollTop = blamed.offsetTop - blamed.parentElement.clientHeight / 2;
    }
    if (isArrival && isAnother) chosen.element.scrollIntoView();
  });
  return make("div", "", make("div", "filters", ...controls, shown), missing, body);
}

/**
 * A list that is a table.
 * @template Item
 * @param {Item[]} items
 * @param {Filters<Item> & {headings: string[], cells: (item: Item) => Child[],
 *   detail: (item: Item) => Child[]}} view
 */
function tableList(items, view) {
  return list(items, view, (matches, isOpen, opener) => {
    const body = make("tbody", "");
    const more = paged(body, matches, PAGE_LENGTH, isOpen, (item) => {
      const [label, ...others] = view.cells(item);
      const line = row(["", ...others], view.headings);
      line.cells[0].className = "";
      line.cells[0].replaceChildren(opener(view.key(item), line, label, () => {
        const cell = make("td", "detail", ...view.detail(item));
        cell.colSpan = line.cells.length;
        return make("tr", "", cell);
      }));
      return line;
    });
    return [table(view.headings, body), more];
  });
}
