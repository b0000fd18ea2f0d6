// Builds the page from the JSON that page.c embeds. Text only ever becomes text nodes. A list shows
// its first rows, and a row's detail is made when it is opened, so a large campaign opens at once.
"use strict";

/**
 * @typedef {Node | string} Child
 * @typedef {{id: string, platform: string, device: string, driver: string, compared: number,
 *   skipped: number, unconfirmed: number, error: string, compile_only: boolean,
 *   skips: {reason: string, count: number}[]}} Target
 * @typedef {{kind: string, file: string, line: number, message: string, cases: number,
 *   case: string, cause: string}} Problem
 * @typedef {{compared: number, skipped: number, reason: string, built_only: boolean}} Tally
 * @typedef {{file: string, name: string, status: string, reason: string, compared: number,
 *   count: number, shapes: number, branches: {covered: number, total: number},
 *   elements: {exact: number, bounded: number, unchecked: number},
 *   targets: Record<string, Tally | undefined>, problems: Problem[]}} Kernel
 * @typedef {{error?: string, cause: string, options: string, statement: string, log: string,
 *   attempts: number, reproductions: number, reduced: boolean, mismatches: string[][],
 *   trials: string[][], source: string}} Detail
 * @typedef {{id: string, kind: string, target: string, file: string, kernel: string, hits: number,
 *   summary: string, caveats: string[], detail: Detail}} Finding
 * @typedef {{global: number[], local: number[], items: string}} Picture
 * @typedef {{seconds: number, compared: number, covered: number, findings: number}} Point
 * @typedef {{function: string, type: string, target: string, result: string, reason: string,
 *   worst: {ulp: number, allowed_ulp: number, overload: string, input: string} | null,
 *   failures: {kind: string, count: number, example: string}[]}} Score
 * @typedef {{written: number, targets: Target[], kernels: Kernel[], findings: Finding[],
 *   cases: {compared: number, undefined: number, undecided: number, divergent: number},
 *   sources: {file: string, text: string, lines: string}[], progress: Point[],
 *   pictures: {id: string, picture: string}[], conformance: Score[]}} Campaign
 */

/** @type {Campaign} */
const campaign = JSON.parse(byId("data").textContent || "");
const PAGE_LENGTH = 50;
// A silently wrong answer is the worst.
const KINDS = ["wrong-result", "stray-write", "crash", "hang", "build-crash", "build-hang",
  "api-error", "build-rejects-valid", "build-accepts-invalid"];
const COVERAGE = ["", "missed", "", "ran"]; // By KernelRecord.lines.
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
/** @param {Child[]} cells */
const row = (cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell)));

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

/** @param {string[]} headings @param {HTMLElement} body */
function table(headings, body) {
  const head = make("tr", "", ...headings.map((heading) => make("th", "", heading)));
  return make("div", "scroll", make("table", "", make("thead", "", head), body));
}

/** @param {string[]} headings @param {Child[][]} rows */
const plainTable = (headings, rows) => table(headings, make("tbody", "", ...rows.map(row)));

/** @param {string} title @param {Child[]} children */
function addSection(title, ...children) {
  const section = make("section", "", make("h2", "", title), ...children);
  section.id = title.toLowerCase();
  byId("contents").append(link(title, `#${section.id}`));
  byId("main").append(section);
}

/** @param {HTMLTableRowElement} line @param {() => Child[]} describe */
function makeOpenable(line, describe) {
  /** @type {HTMLElement | null} */
  let detail = null;
  const toggle = () => {
    if (detail) {
      detail.remove();
      detail = null;
    } else {
      const cell = make("td", "detail", ...describe());
      cell.colSpan = line.cells.length;
      line.after(detail = make("tr", "", cell));
      const blamed = cell.querySelector(".blamed");
      if (blamed instanceof HTMLElement && blamed.parentElement) {
        blamed.parentElement.scrollTop = blamed.offsetTop - blamed.parentElement.clientHeight / 2;
      }
    }
    line.setAttribute("aria-expanded", String(detail !== null));
  };
  line.className = "opens";
  line.tabIndex = 0;
  line.addEventListener("click", toggle);
  line.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
  return line;
}

/**
 * A table with a search box, a menu for each facet, and rows that open.
 * @template Item
 * @param {Item[]} items
 * @param {{headings: string[], cells: (item: Item) => Child[], text: (item: Item) => string,
 *   facets: Record<string, (item: Item) => string>, detail: (item: Item) => Child[]}} view
 */
function list(items, view) {
  const body = make("tbody", "");
  const search = make("input", "");
  const shown = make("span", "faint");
  const more = make("button", "more", "Show more");
  search.type = "search";
  search.placeholder = "Filter";
  search.setAttribute("aria-label", "Filter");
  const menus = Object.entries(view.facets).map(([name, value]) => {
    const values = [...new Set(items.map(value))].sort();
    const menu = make("select", "", new Option(`Every ${name}`, ""),
      ...values.map((text) => new Option(text, text)));
    menu.setAttribute("aria-label", name);
    return { menu, value };
  });
  let matches = items;
  let length = 0;
  const extend = () => {
    for (const item of matches.slice(length, length + Math.max(length, PAGE_LENGTH))) {
      body.append(makeOpenable(row(view.cells(item)), () => view.detail(item)));
      length++;
    }
    more.hidden = length === matches.length;
    shown.textContent = `${count(matches.length)} of ${count(items.length)}`;
  };
  const filters = make("div", "filters", search, ...menus.map(({ menu }) => menu), shown);
  filters.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(" ");
    matches = items.filter((item) => {
      const text = view.text(item).toLowerCase();
      return words.every((word) => text.includes(word)) &&
        menus.every(({ menu, value }) => !menu.value || menu.value === value(item));
    });
    body.replaceChildren();
    length = 0;
    extend();
  });
  more.addEventListener("click", extend);
  extend();
  return make("div", "", filters, table(view.headings, body), more);
}

/** @param {string} text @param {(line: string, index: number) => string} classOf */
function listing(text, classOf) {
  if (!text) return note("The source is not on this page, to keep it small.");
  const block = make("pre", "");
  text.replace(/\n$/, "").split("\n").forEach((line, index) =>
    block.append(make("span", classOf(line, index), line)));
  return block;
}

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
  return make("div", "", make("h3", "", "Work-items, in the case as first found"), canvas,
    note(`${count(wrong)} of ${count(items.length)} wrong (red); blue are right, and grey left ` +
      `no output. The range is ${extent(global, axes)}, ${groups}.`));
}

/** @param {string} title @param {Child} content */
const titled = (title, content) => make("div", "", make("h3", "", title), content);

/** @param {Finding} finding */
function describeFinding({ id, detail, caveats }) {
  if (detail.error) return [note(detail.error)];
  const folder = `findings/${encodeURIComponent(id)}/`;
  const found = campaign.pictures.find((one) => one.id === id);
  /** @type {Picture | undefined} */
  const picture = found && JSON.parse(found.picture);
  const trials = detail.trials.map(([what, result, why]) =>
    [what, tag(result, result === "passes" ? "good" : result === "fails" ? "bad" : ""), why]);
  return [
    make("p", "links", ...["report.md", "repro.c", "kernel.cl"].map((name) =>
      link(name, folder + name)), id),
    note(`It failed in ${detail.reproductions} of ${detail.attempts} fresh processes` +
      `${detail.options ? `, built with ${detail.options}` : ""}. Grouped by: ${detail.cause}.`),
    ...caveats.map((caveat) => make("p", "", tag("caveat", "warn"), ` ${caveat}`)),
    make("div", "columns",
      detail.mismatches.length ? titled("Expected and actual",
        plainTable(["Scalar", "Expected", "Actual", "In hex"], detail.mismatches)) : "",
      make("div", "",
        picture && picture.items.length > 1 ? drawWorkItems(picture) : "",
        trials.length ? titled("Other options and targets",
          plainTable(["With", "Result", ""], trials)) : "")),
    detail.log ? titled("What the driver said", make("pre", "", detail.log)) : "",
    titled(detail.reduced ? "Source, reduced" : "Source", listing(detail.source,
      (line) => detail.statement && line === detail.statement ? "blamed" : "")),
  ];
}

function addFindings() {
  /** @param {Finding} finding */
  const doubt = ({ caveats, detail }) =>
    Number(caveats.length > 0) + Number(detail.reproductions < detail.attempts);
  const ranked = [...campaign.findings].sort((a, b) =>
    doubt(a) - doubt(b) || KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.hits - a.hits);
  addSection("Findings", !ranked.length ? note("None.") : list(ranked, {
    headings: ["Kind", "Target", "Kernel", "What happened", "Hits"],
    cells: (finding) => [tag(finding.kind, doubt(finding) ? "warn" : "bad"), whole(finding.target),
      make("div", "", finding.kernel, note(baseName(finding.file))), finding.summary,
      count(finding.hits)],
    text: (finding) => [finding.id, finding.file, finding.kernel, finding.summary].join(" "),
    facets: { kind: (finding) => finding.kind, target: (finding) => finding.target },
    detail: describeFinding,
  }));
  const worst = byId("findings").querySelector("tr.opens");
  if (worst instanceof HTMLElement) worst.click();
}

function addTargets() {
  addSection("Targets", plainTable(["Target", "Device", "Driver", "Compared", "Skipped", ""],
    campaign.targets.map((target) => [whole(target.id), target.device,
      `${target.platform} ${target.driver}`,
      whole(count(target.compared) + (target.compile_only ? " programs" : "")),
      make("div", "", count(target.skipped),
        ...target.skips.map((skips) => note(`${count(skips.count)}: ${skips.reason}`))),
      target.error || (target.unconfirmed ? `${count(target.unconfirmed)} unconfirmed` : "")])));
}

/** @param {Problem} problem */
const isLikely = ({ cause }) => cause === "kernel" || cause === "launch";

/** @param {Kernel} kernel */
function describeKernel({ file, elements, shapes, targets, problems }) {
  const source = campaign.sources.find((one) => one.file === file);
  const reasons = Object.entries(targets).flatMap(([id, tally]) =>
    tally && tally.reason ? [[whole(id), tally.reason]] : []);
  return [
    make("p", "", `${file}: ${count(shapes)} shapes. Of the written elements, ` +
      `${count(elements.exact)} were exact, ${count(elements.bounded)} bounded and ` +
      `${count(elements.unchecked)} unchecked.`),
    problems.length ? titled("Undefined cases, the likeliest to be the kernel's own fault first",
      plainTable(["Cause", "Line", "What happened", "Cases"], problems.map((one) =>
        [tag(one.cause, isLikely(one) ? "warn" : ""), whole(`${baseName(one.file)}:${one.line}`),
          make("div", "", one.message, note(one.case)), count(one.cases)]))) : "",
    reasons.length ? plainTable(["Target", "Why it last skipped"], reasons) : "",
    source ? titled("Source: green lines ran in a defined case, and red ones never did",
      listing(source.text, (_, index) => COVERAGE[Number(source.lines[index] || 0)])) : "",
  ];
}

function addKernels() {
  const failing = new Set(campaign.findings.map((one) =>
    [one.file, one.kernel, one.target].join()));
  /** @param {Kernel} kernel @param {Target} target */
  const fails = (kernel, target) =>
    [kernel.name, ""].some((name) => failing.has([kernel.file, name, target.id].join()));
  /** @param {Kernel} kernel @param {Target} target */
  const cell = (kernel, target) => {
    const tally = kernel.targets[target.id];
    if (!tally) return "";
    const ran = !tally.built_only;
    const text = ran ? count(tally.compared) : tally.compared && !tally.reason ? "built" : "—";
    const content = make("div", "", fails(kernel, target) ? tag(text, "bad") : text,
      ran && tally.skipped ? whole(` (${count(tally.skipped)} skipped)`) : "");
    content.title = tally.reason;
    return content;
  };
  /** @param {Kernel} kernel */
  const rank = (kernel) => campaign.targets.some((target) => fails(kernel, target)) ? 0 :
    kernel.status === "checked" ? 2 : 1;
  const ranked = campaign.kernels.map((kernel) => ({ kernel, rank: rank(kernel) }))
    .sort((a, b) => a.rank - b.rank).map(({ kernel }) => kernel);
  addSection("Kernels", list(ranked, {
    headings: ["Status", "Kernel", "Branches", ...campaign.targets.map((target) => target.id),
      "What is not checked, and why"],
    cells: (kernel) => [tag(kernel.status, kernel.status === "checked" ? "good" : "warn"),
      make("div", "", kernel.count > 1 ? `${count(kernel.count)} kernels` : kernel.name,
        note(baseName(kernel.file))),
      whole(kernel.branches.total ? `${kernel.branches.covered} of ${kernel.branches.total}` : ""),
      ...campaign.targets.map((target) => cell(kernel, target)),
      make("div", "", kernel.reason, ...kernel.problems.filter(isLikely).slice(0, 1).map((one) =>
        note(`It may be at fault itself: ${one.kind} at line ${one.line}`)))],
    text: (kernel) => [kernel.file, kernel.name, kernel.reason].join(" "),
    facets: { status: (kernel) => kernel.status },
    detail: describeKernel,
  }));
}

/** @param {Score | undefined} score */
function scoreCell(score) {
  if (!score) return "";
  const tone = score.result === "pass" ? "good" : score.result === "fail" ? "bad" : "";
  const { worst, failures, reason } = score;
  const error = worst ? [`${short(worst.ulp)} of ${short(worst.allowed_ulp)} ULP`] : [];
  return make("div", "", tag(score.result, tone), " ",
    [...error, ...failures.map((one) => one.kind)].join("; ") || make("span", "faint", reason));
}

function addConformance() {
  /** @type {Map<string, Score[]>} */
  const rows = new Map();
  for (const score of campaign.conformance) {
    const key = `${score.function} ${score.type}`;
    rows.set(key, [...rows.get(key) || [], score]);
  }
  /** @param {Score[]} scores */
  const fails = (scores) => scores.some((score) => score.result === "fail");
  /** @param {Score[]} scores */
  const rank = (scores) =>
    fails(scores) ? 0 : scores.some((score) => score.result === "pass") ? 1 : 2;
  const targets = [...new Set(campaign.conformance.map((score) => score.target))];
  addSection("Conformance",
    make("p", "faint", "The worst error, and the allowed one. This is not Khronos certification."),
    list([...rows.values()].sort((a, b) => rank(a) - rank(b)), {
      headings: ["Function", "Type", ...targets],
      cells: (scores) => [scores[0].function, scores[0].type,
        ...targets.map((id) => scoreCell(scores.find((score) => score.target === id)))],
      text: (scores) => `${scores[0].function} ${scores[0].type}`,
      facets: { result: (scores) => ["fail", "pass", "not checked"][rank(scores)] },
      detail: (scores) => [plainTable(["Target", "Worst input", "Failures, or why it was skipped"],
        scores.map(({ target, worst, failures, reason }) => [whole(target),
          worst ? `${worst.overload}: ${worst.input}` : "",
          make("div", "", reason, ...failures.map((one) =>
            note(`${one.count} ${one.kind}: ${one.example}`)))]))],
    }));
}

/** @param {string} title @param {(point: Point) => number} value */
function chart(title, value) {
  const points = campaign.progress;
  const last = points[points.length - 1];
  const top = Math.max(1, ...points.map(value));
  const space = "http://www.w3.org/2000/svg";
  const graph = document.createElementNS(space, "svg");
  const line = document.createElementNS(space, "polyline");
  graph.setAttribute("viewBox", "0 -2 100 104");
  graph.setAttribute("preserveAspectRatio", "none");
  line.setAttribute("points", points.map((point) =>
    `${100 * point.seconds / (last.seconds || 1)},${100 - 100 * value(point) / top}`).join(" "));
  graph.append(line);
  return make("figure", "", make("figcaption", "", `${title}: 0 to ${count(top)}`), graph,
    make("div", "axis", make("span", "", "0"), make("span", "", duration(last.seconds))));
}

function addOverview() {
  const { kernels, cases, findings } = campaign;
  /** @param {(kernel: Kernel) => number} value */
  const total = (value) => count(kernels.reduce((sum, kernel) => sum + value(kernel), 0));
  const checked = total((kernel) => kernel.status === "checked" ? kernel.count : 0);
  const covered = total((kernel) => kernel.branches.covered);
  const cards = [
    [count(findings.length), findings.length === 1 ? "finding" : "findings"],
    [`${checked} of ${total((kernel) => kernel.count)}`, "kernels checked"],
    [count(cases.compared), "cases compared"],
    [`${covered} of ${total((kernel) => kernel.branches.total)}`, "branches covered"],
    [count(cases.divergent), "cases differ legally"],
  ];
  byId("main").append(note(`As of ${new Date(campaign.written * 1000).toLocaleString()}`),
    make("div", "cards", ...cards.map(([value, label]) =>
      make("div", "", make("b", "", value), label))));
}

addOverview();
addFindings();
addTargets();
if (campaign.conformance.length) addConformance();
addKernels();
if (campaign.progress.length > 1) {
  addSection("Progress", make("div", "charts", chart("Cases", (point) => point.compared),
    chart("Branches", (point) => point.covered), chart("Findings", (point) => point.findings)));
}
