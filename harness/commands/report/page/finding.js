// An opened finding: its kernel, its launch, what went wrong, and how to see that again.
/* exported describeFinding */
"use strict";

/**
 * @typedef {object} Detail As detail.c writes it. Lines are those of kernel.cl, from 1.
 * @property {string} [error] Why the folder could not be read. Then there is nothing else.
 * @property {string} file
 * @property {string} kernel "" for a failure of the build.
 * @property {string} options
 * @property {number} attempts
 * @property {number} reproductions
 * @property {boolean} reduced
 * @property {boolean} fully_reduced
 * @property {string[]} caveats
 * @property {string} source
 * @property {number[][]} kernel_lines The first and the last, of each definition of the kernel.
 * @property {number} store_line Of a statement that stores a wrong value, or 0.
 * @property {string} store_origin Its FILE:LINE, if includes have moved it.
 * @property {string} launch
 * @property {number} launches_before
 * @property {number} mismatch_count
 * @property {string[][]} mismatches
 * @property {string[][]} trials
 * @property {string} log
 * @property {string} replay The command, without the finding's folder.
 *
 * @typedef {{id: string, folder: string, kind: string, target: string, place: string,
 *   summary: string, deviation: string, detail: Detail, hits?: number, file?: string,
 *   kernel?: string}} Finding The last three are from the database.
 * @typedef {{global: number[], local: number[], items: string}} Picture
 */

/**
 * One square for each work-item, with a gap between groups. A range of one dimension wraps.
 * @param {Picture} picture
 */
function drawWorkItems({ global, local, items }) {
  const isLine = global[1] * global[2] === 1;
  const group = local[0] || global[0];
  const wrap = group <= 128 ? group * Math.max(1, Math.floor(64 / group)) : 64;
  const columns = Math.min(isLine ? wrap : global[0], items.length);
  const side = Math.max(3, Math.min(24, Math.floor(640 / columns)));
  const gap = Math.ceil(side / 3);
  /** @param {number} index */
  const place = (index) => {
    const [x, y] = [index % columns, Math.floor(index / columns)];
    const groupsAbove = isLine ? Math.floor(y * columns / Math.max(group, columns)) :
      Math.floor(y / (local[1] || global[1])) + Math.floor(y / global[1]);
    return [x * side + Math.floor(x / group) * gap, y * side + groupsAbove * gap];
  };
  const canvas = make("canvas", "");
  canvas.width = place(columns - 1)[0] + side;
  canvas.height = place(items.length - 1)[1] + side;
  const style = getComputedStyle(document.body);
  const colours = ["--line", "--right", "--bad"].map((name) => style.getPropertyValue(name));
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  [...items].forEach((state, index) => {
    const [x, y] = place(index);
    pen.fillStyle = colours[Number(state)];
    pen.fillRect(x, y, side - 1, side - 1);
  });
  const wrong = items.split("2").length - 1;
  const axes = isLine ? 1 : global[2] === 1 ? 2 : 3;
  const groups = local[0] ? `in groups of ${extent(local, axes)}` : "in the driver's own groups";
  return titled("Work-items, in the case as first found", canvas,
    note(`${count(wrong)} of ${count(items.length)} wrong (red); blue are right, and grey left ` +
      `no output. The range is ${extent(global, axes)}, ${groups}.`));
}

/**
 * What a source has besides the failing kernel is folded, unless it is what reduction left.
 * @param {Detail} detail
 */
function showKernel(detail) {
  const CONTEXT = 4;
  const { kernel, kernel_lines: stretches, store_line: store, store_origin: origin } = detail;
  /** @param {number} line */
  const isShown = (line) => detail.fully_reduced || !stretches.length ||
    stretches.some(([first, last]) => first <= line && line <= last) ||
    (store > 0 && Math.abs(line - store) <= CONTEXT);
  const state = detail.fully_reduced ? ", reduced" : detail.reduced ? ", partly reduced" : "";
  return titled((kernel ? `Kernel ${kernel}` : "Source") + state,
    listing(detail.source, (line) => line === store ? "blamed" : "", isShown),
    store ? note(`Line ${store}${origin && ` (${origin})`} stores one of the wrong values.`) : "");
}

/** @param {Finding} finding */
function showValues({ deviation, detail }) {
  const { mismatches, mismatch_count: all } = detail;
  return titled("Expected and actual", deviation ? make("p", "", `${deviation}.`) : "",
    plainTable(["Element", "Expected", "Actual", "In hex"], mismatches),
    all > mismatches.length ? note(`The first ${mismatches.length} of ${count(all)}.`) : "");
}

/** @param {string} word */
const shellWord = (word) =>
  /^[\w./+-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;

/**
 * A page that is opened as a file knows where its campaign is now.
 * @param {Finding} finding
 */
function showReplay({ folder, detail }) {
  let out = "";
  try {
    const here = new URL(".", location.href);
    if (here.protocol === "file:") out = decodeURIComponent(here.pathname);
  } catch (error) {
    // The path is not UTF-8, so the command cannot spell it.
  }
  const command = make("pre", "", `${detail.replay} ${shellWord(`${out}findings/${folder}`)}`);
  const copy = make("button", "copy", "Copy");
  copy.addEventListener("click", () => {
    // navigator.clipboard is missing where a build server sends the page over plain HTTP.
    /** @type {Selection} */ (getSelection()).selectAllChildren(command);
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  return titled(out ? "To replay it" : "To replay it, in the campaign's folder",
    make("div", "command", command, copy));
}

/** @param {Finding} finding @returns {Child[]} */
function describeFinding(finding) {
  const { id, folder, detail } = finding;
  if (detail.error) return [note(detail.error)];
  const found = campaign.pictures.find((one) => one.id === id);
  /** @type {Picture | undefined} */
  const picture = found && JSON.parse(found.picture);
  const trials = detail.trials.map(([what, result, why]) => [
    make("div", "name", make("code", "", what), why && note(why)),
    tag(result, result === "passes" ? "good" : result === "fails" ? "bad" : "")]);
  const files = ["report.md", "repro.c",
    detail.source.startsWith("; SPIR-V") ? "kernel.spv" : "kernel.cl",
    ...detail.launch ? ["case.json"] : []];
  const launch = detail.launch.split("\n").map((line) => make("span", "", line));
  const before = detail.launches_before;
  return [
    make("p", "links", ...files.map((name) =>
      link(name, `findings/${encodeURIComponent(folder)}/${name}`)), make("code", "faint", id)),
    note(`From ${finding.place}${detail.options && `, built with ${detail.options}`}. ` +
      (detail.attempts ?
        `It failed in ${detail.reproductions} of ${detail.attempts} fresh processes.` :
        "It has not been run again in a fresh process.")),
    ...detail.caveats.map((caveat) => make("p", "", tag("caveat", "warn"), ` ${caveat}`)),
    showReplay(finding),
    make("div", "columns",
      make("div", "", showKernel(detail),
        detail.launch ? titled("Launch", make("pre", "launch", ...launch),
          before ? note(`Launches that its process must make first: ${before}.`) : "") : ""),
      make("div", "",
        detail.mismatches.length ? showValues(finding) : "",
        detail.log ? titled("What the driver said", make("pre", "", detail.log)) : "",
        trials.length ? titled("Switches and other targets",
          plainTable(["Tried", "Result"], trials)) : "",
        picture && picture.items.length > 1 ? drawWorkItems(picture) : "")),
  ];
}
