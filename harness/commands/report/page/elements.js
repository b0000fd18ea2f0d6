// The pieces that the page is made of. Text only ever becomes text nodes, and never markup.
/* exported byId, short, tag, note, whole, baseName, extent, titled, counted, duration, link, row,
   plainTable, fitTables, listing */
"use strict";

/** @typedef {Node | string} Child */

const numbers = new Intl.NumberFormat("en");

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name @param {string} className @param {Child[]} children
 */
function make(name, className, ...children) {
  const element = document.createElement(name);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {number} number */
const count = (number) => numbers.format(number);
/** @param {number} number */
const short = (number) => Number(number.toPrecision(4));
/** @param {string} text @param {string} tone */
const tag = (text, tone) => make("span", `tag ${tone}`, text);
/** @param {string} text */
const note = (text) => make("div", "faint", text);
/** @param {string} text */
const whole = (text) => make("span", "whole", text);
/** @param {string} path */
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
/** @param {number[]} sizes @param {number} axes */
const extent = (sizes, axes) => sizes.slice(0, axes).join(" × ");
/** @param {number} number @param {string} noun */
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
/** @param {string} title @param {Child[]} content */
const titled = (title, ...content) => make("div", "", make("h5", "", title), ...content);

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 120) return `${seconds.toFixed(0)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(0)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** @param {string} text @param {string} address */
function link(text, address) {
  const anchor = make("a", "", text);
  anchor.href = address;
  return anchor;
}

/** @param {Child[]} cells @param {string[]} headings */
function row(cells, headings) {
  return make("tr", "", ...cells.map((content, column) => {
    const cell = make("td", "", make("div", "", content));
    cell.dataset.heading = headings[column];
    cell.classList.toggle("blank", !cell.textContent);
    return cell;
  }));
}

/** @param {string[]} headings @param {HTMLElement} body */
function table(headings, body) {
  const head = make("tr", "", ...headings.map((heading) => make("th", "", heading)));
  return make("div", "table", make("table", "", make("thead", "", head), body));
}

/** @param {string[]} headings @param {Child[][]} rows */
const plainTable = (headings, rows) =>
  table(headings, make("tbody", "", ...rows.map((cells) => row(cells, headings))));

// A table that is wider than its place shows each row's cells one below another. That depends on
// the number of targets as well as on the window, so it is measured. Outer tables come first.
function fitTables() {
  for (const frame of document.querySelectorAll(".table:not(.stacked)")) {
    frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
  }
}

addEventListener("resize", () => {
  for (const frame of document.querySelectorAll(".stacked")) frame.classList.remove("stacked");
  fitTables();
});

/**
 * A source with its line numbers, from 1. Each run of lines that `isShown` refuses is folded.
 * @param {string} text @param {(number: number) => string} classOf
 * @param {(number: number) => boolean} isShown
 */
function listing(text, classOf, isShown = () => true) {
  if (!text) return note("The source is not on this page, to keep it small.");
  const FEWEST_FOLDED = 6;
  const lines = text.replace(/\n$/, "").split("\n");
  const block = make("pre", "listing");
  block.tabIndex = 0;
  /** @param {number} first @param {number} end */
  const draw = (first, end) => {
    const drawn = document.createDocumentFragment();
    for (let number = first; number < end; number++) {
      const line = drawn.appendChild(make("span", classOf(number), lines[number - 1]));
      line.dataset.line = String(number);
    }
    return drawn;
  };
  /** @param {number} first @param {number} end */
  const fold = (first, end) => {
    const button = make("button", "fold", `Show lines ${first} to ${end - 1}`);
    button.addEventListener("click", () => {
      button.replaceWith(draw(first, end));
      block.focus({ preventScroll: true });
    });
    return button;
  };
  for (let first = 1, end = 1; first <= lines.length; first = end) {
    while (end <= lines.length && isShown(end) === isShown(first)) end++;
    block.append((isShown(first) || end - first < FEWEST_FOLDED ? draw : fold)(first, end));
  }
  return block;
}
