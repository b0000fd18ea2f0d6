// Each driver's bugs, in the order in which they were grouped: new, known and fixed ones, each from
// the worst down. The filters choose among findings, and a bug shows with those that are left.
/* exported bugList */
"use strict";

/**
 * @typedef {{key: string, title: string, driver: string, kind: string, state: string,
 *   guilty: string, findings: string[], ground: string, looks_like: string}} Bug
 * @typedef {{bug: Bug, finding?: Finding}} Entry A bug that was not met again has no finding.
 */

const FIRST_FINDINGS = 3;
/** @type {Record<string, string>} */
const STATE_TONES = { new: "bad", known: "warn", fixed: "good" };
/** @type {Record<string, string | undefined>} */
const GROUNDS = {
  recommended: "The specification only recommends another result",
  unclear: "The specification is unclear here",
};

/**
 * In the order of each group's first item.
 * @template Item, Key
 * @param {Item[]} items @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<Key, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) || [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return [...groups.values()];
}

/** @param {string} label @param {string} value */
const fact = (label, value) => value && make("span", "", label, make("b", "", value));

/** @param {Finding} finding @param {Opener} opener */
function drawFinding(finding, opener) {
  const { id, kind, target, summary, hits, detail } = finding;
  const line = make("div", "finding");
  const where = [baseName(detail.file || ""), detail.kernel].filter(Boolean).join(", ");
  line.append(
    opener(id, line, make("span", "", summary || kind), () =>
      make("div", "detail", ...describeFinding(finding))),
    note([`${kind} on ${target}`, where, detail.fully_reduced && "reduced",
      detail.reproductions < detail.attempts && "not in every run",
      hits && counted(hits, "hit")].filter(Boolean).join(" · ")));
  return line;
}

/**
 * @param {Entry[]} entries Of one bug.
 * @param {(entry: Entry) => boolean} isOpen @param {Opener} opener
 */
function drawBug(entries, isOpen, opener) {
  const { bug } = entries[0];
  const met = entries.filter((entry) => entry.finding);
  const all = bug.findings.length;
  // A line should not end inside an option such as -cl-opt-disable.
  const title = bug.title.split(/((?<= )-\S+)/).map((piece, index) =>
    index % 2 ? make("span", "option", piece) : piece);
  const ground = GROUNDS[bug.ground];
  const findings = make("div", "findings");
  const more = paged(findings, met, FIRST_FINDINGS, isOpen, (entry) =>
    drawFinding(/** @type {Finding} */ (entry.finding), opener));
  const part = met.length < all ? `${count(met.length)} of ` : "";
  const size = all ? part + counted(all, "finding") :
    bug.state === "fixed" ? "Its saved examples now pass" : "Not met in this run";
  return make("article", `bug ${bug.state}`,
    make("h4", "", tag(bug.state, STATE_TONES[bug.state]), " ", ...title),
    make("div", "facts", make("span", "", size),
      fact("Guilty: ", bug.guilty), fact("Looks like our known bug ", bug.looks_like),
      ground ? make("span", "doubt", ground) : ""),
    make("code", "key faint", bug.key), findings, more);
}

/** @param {Entry[]} entries @param {(entry: Entry) => boolean} isOpen @param {Opener} opener */
function drawDriver(entries, isOpen, opener) {
  const bugs = groupBy(entries, (entry) => entry.bug);
  const states = groupBy(bugs, ([{ bug }]) => bug.state).map((some) =>
    `${count(some.length)} ${some[0][0].bug.state}`);
  const body = make("div", "");
  const more = paged(body, bugs, PAGE_LENGTH, (own) => own.some(isOpen), (own) =>
    drawBug(own, isOpen, opener));
  return make("div", "driver",
    make("h3", "", entries[0].bug.driver, " ", make("span", "faint", states.join(", "))),
    body, more);
}

function bugList() {
  const findings = new Map(campaign.findings.map((finding) => [finding.id, finding]));
  /** @type {Entry[]} */
  const entries = campaign.bugs.flatMap((bug) => bug.findings.length ?
    bug.findings.map((id) => ({ bug, finding: findings.get(id) })) : [{ bug, finding: undefined }]);
  if (!entries.length) return note("None were found.");
  return list(entries, {
    name: "bugs",
    opens: "finding",
    key: ({ finding }) => finding ? finding.id : "",
    text: ({ bug, finding }) => [bug.key, bug.title, bug.guilty, bug.looks_like,
      ...finding ? [finding.id, finding.place, finding.summary] : []].join(" "),
    facets: {
      driver: ({ bug }) => bug.driver,
      state: ({ bug }) => bug.state,
      kind: ({ bug, finding }) => (finding || bug).kind,
      target: ({ finding }) => finding ? finding.target : "",
    },
  }, (matches, isOpen, opener) => groupBy(matches, ({ bug }) => bug.driver).map((own) =>
    drawDriver(own, isOpen, opener)),
  (some) => new Set(some.map(({ bug }) => bug)).size);
}
