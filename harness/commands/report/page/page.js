// Builds the page's sections from the JSON that page.c embeds. It is the last of the scripts.
"use strict";

/**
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
 * @typedef {{seconds: number, compared: number, covered: number, findings: number}} Point
 * @typedef {{function: string, type: string, target: string, result: string, reason: string,
 *   worst: {ulp: number, allowed_ulp: number, overload: string, input: string} | null,
 *   failures: {kind: string, count: number, example: string}[]}} Score
 * @typedef {{written: number, targets: Target[], kernels: Kernel[], findings: Finding[],
 *   cases: {compared: number, undefined: number, undecided: number, divergent: number},
 *   sources: {file: string, text: string, lines: string}[], progress: Point[],
 *   pictures: {id: string, picture: string}[], conformance: Score[], bugs: Bug[],
 *   unreadable: string[], damaged: string[]}} Campaign
 */

/** @type {Campaign} */
const campaign = JSON.parse(byId("data").textContent || "");
const COVERAGE = ["", "missed", "", "ran"]; // By KernelRecord.lines.

/** @param {string} title @param {Child[]} children */
function addSection(title, ...children) {
  const section = make("section", "", make("h2", "", title), ...children);
  section.id = title.toLowerCase();
  section.tabIndex = -1;
  const anchor = link(title, `#${section.id}`);
  // To follow the link would take the filters out of the address.
  anchor.addEventListener("click", (event) => {
    event.preventDefault();
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
  byId("contents").append(anchor);
  byId("main").append(section);
}

function addBugs() {
  addSection("Bugs", ...[...campaign.unreadable, ...campaign.damaged].map((what) =>
    make("p", "", tag("damaged finding", "warn"), ` ${what}`)), bugList());
}

function addTargets() {
  addSection("Targets", plainTable(["Target", "Device", "Driver", "Compared", "Skipped", "Trouble"],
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
          make("div", "prose", one.message, note(one.case)), count(one.cases)]))) : "",
    reasons.length ? plainTable(["Target", "Why it last skipped"], reasons) : "",
    source ? titled("Source: green lines ran in a defined case, and red ones never did",
      listing(source.text, (line) => COVERAGE[Number(source.lines[line - 1] || 0)])) : "",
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
  addSection("Kernels", tableList(ranked, {
    name: "kernels",
    opens: "kernel",
    key: (kernel) => `${kernel.file}:${kernel.name}`,
    headings: ["Kernel", "Status", "Branches", ...campaign.targets.map((target) => target.id),
      "What is not checked, and why"],
    cells: (kernel) => [
      make("div", "name", kernel.count > 1 ? `${count(kernel.count)} kernels` : kernel.name,
        note(baseName(kernel.file))),
      tag(kernel.status, kernel.status === "checked" ? "good" : "warn"),
      whole(kernel.branches.total ? `${kernel.branches.covered} of ${kernel.branches.total}` : ""),
      ...campaign.targets.map((target) => cell(kernel, target)),
      make("div", "prose", kernel.reason,
        ...kernel.problems.filter(isLikely).slice(0, 1).map((one) =>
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
  const rows = groupBy(campaign.conformance, (score) => `${score.function} ${score.type}`);
  /** @param {Score[]} scores */
  const fails = (scores) => scores.some((score) => score.result === "fail");
  /** @param {Score[]} scores */
  const rank = (scores) =>
    fails(scores) ? 0 : scores.some((score) => score.result === "pass") ? 1 : 2;
  const targets = [...new Set(campaign.conformance.map((score) => score.target))];
  addSection("Conformance",
    make("p", "faint", "The worst error, and the allowed one. This is not Khronos certification."),
    tableList(rows.sort((a, b) => rank(a) - rank(b)), {
      name: "functions",
      opens: "function",
      key: ([score]) => `${score.function}:${score.type}`,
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
  const { kernels, cases, findings, bugs } = campaign;
  /** @param {(kernel: Kernel) => number} value */
  const total = (value) => count(kernels.reduce((sum, kernel) => sum + value(kernel), 0));
  const checked = total((kernel) => kernel.status === "checked" ? kernel.count : 0);
  const covered = total((kernel) => kernel.branches.covered);
  const branches = total((kernel) => kernel.branches.total);
  /** @param {string} state */
  const inState = (state) => bugs.filter((bug) => bug.state === state).length;
  const [fresh, known, fixed] = ["new", "known", "fixed"].map(inState);
  const cards = [
    [count(fresh), (fresh === 1 ? "new bug" : "new bugs") +
      (known || fixed ? `; ${count(known)} known, ${count(fixed)} fixed` : "")],
    [count(findings.length), findings.length === 1 ? "finding" : "findings"],
    [`${checked} of ${total((kernel) => kernel.count)}`, "kernels checked"],
    [count(cases.compared), "cases compared"],
    ...branches === "0" ? [] : [[`${covered} of ${branches}`, "branches covered"]],
    [count(cases.divergent), "cases differ legally"],
  ];
  byId("main").append(note(`As of ${new Date(campaign.written * 1000).toLocaleString()}`),
    make("div", "cards", ...cards.map(([value, label]) =>
      make("div", "", make("b", "", value), label))));
}

addOverview();
addBugs();
addTargets();
if (campaign.conformance.length) addConformance();
if (campaign.kernels.length) addKernels();
if (campaign.progress.length > 1) {
  addSection("Progress", make("div", "charts", chart("Cases", (point) => point.compared),
    chart("Branches", (point) => point.covered), chart("Findings", (point) => point.findings)));
}
showAddress(true);
