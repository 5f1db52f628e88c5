const FILTERS = {
  all: { label: "All", test: () => true },
  gaps: { label: "Gaps", test: (segment) => !segment.translation },
  warnings: { label: "Warnings", test: (segment) => segment.translation && segment.findings },
  revised: { label: "Revised", test: (segment) => segment.change },
  human: { label: "Hand-edited", test: (segment) => segment.stage === "human" },
};
const VERSIONS = ["change", "draft", "final"];

let listed = []; // the segments that pass the filters, on all pages

function segmentsView(work, { file, show, q, term: termIndex, departing, at }) {
  const term = work.terms[termIndex];
  const mentions = term?.[departing ? "departures" : "mentions"].map((index) => work.segments[index]);
  const matching = (mentions ?? work.segments)
    .filter((segment) => !work.files[file] || segment.file === Number(file))
    .filter(searching(q, textsOfSegment));
  listed = matching.filter(FILTERS[chosen(FILTERS, show)].test);
  for (const [name, { test }] of Object.entries(FILTERS)) {
    find(`#filters [value=${name}] ~ b`).textContent = number(matching.filter(test).length);
  }

  const place = listed.indexOf(work.segments[at]);
  const page = paged(listed, "segment", place < 0 ? undefined : place / PAGE_SIZE + 1);
  const rows = page.shown.map((segment, row) => [
    segment.file !== page.shown[row - 1]?.file && fileRow(work.files[segment.file]),
    segmentRow(work, segment),
  ]);
  const heading = (name, { dir }) => element("span", { dir }, name);
  const headings = [
    "Place",
    heading(sourceNames(work), work.files[0].language),
    heading(work.language.name, work.language),
  ];
  return {
    page,
    scope: term && termScope(term, departing),
    highlighted: [q, term?.source, term?.target, ...(term?.rivals ?? [])],
    body: listed.length ? table("segments", headings, rows) : empty("No segment matches."),
  };
}

const sourceNames = (work) => [...new Set(work.files.map((file) => file.language.name))].join(", ");
const isPaired = (mark) => mark.includes("g");

function textsOfSegment({ source, translation = [], key, description, note, findings = [] }) {
  const plain = (parts) => parts.map((part) => (typeof part === "string" ? part : part[1])).join("");
  return [plain(source), plain(translation), key, description, note, ...findings.map((one) => one.message)];
}

function termScope(term, departing) {
  return [
    departing ? " where " : " with ",
    element("b", {}, isolated(term.source)),
    departing && [" is not ", element("b", {}, isolated(term.target))],
    link("a.clear", changed({ term: null, departing: null }), "Clear"),
  ];
}

const fileRow = ({ name }) => element("tr.file", {}, element("th", { colspan: 3 }, isolated(name)));

function segmentRow(work, segment) {
  const { index, line, part, kind, key, form, description, stage = "gap", model } = segment;
  const place = element(
    "th.place",
    { scope: "row" },
    element("a", { href: address({ at: index }) }, line ? `Line ${line}` : `No. ${index + 1}`),
    element(`span.stage.${stage}`, {}, stage),
    [model, part].map((detail) => detail && element("small", {}, isolated(detail))),
  );
  const source = element(
    "td.source",
    {},
    (key || form) && element("p.key.text", {}, isolated(key), form && element("span.tag", {}, form)),
    element("p.prose.text", written(work.files[segment.file].language), drawn(segment.source)),
    description && element("p.description.text", { dir: "auto" }, description),
  );
  const attributes = { id: `segment-${index}`, "data-index": index, "data-kind": kind, tabindex: -1 };
  return element("tr.segment", attributes, place, source, translationCell(work, segment));
}

function translationCell(work, { translation, change, note, findings = [] }) {
  const runs = change?.map(([kind, parts]) => element(kind === "same" ? "span" : kind, {}, drawn(parts)));
  const severity = translation ? "warning" : "error";
  const cell = element(
    "td.translation",
    {},
    translation
      ? element("p.prose.text", written(work.language), runs ?? drawn(translation))
      : element("p.missing", {}, "Not translated"),
    findings.map(({ check, message }) => remark(severity, check, message)),
    note && remark("note", "reviewer", note),
    change &&
      element("div.versions", { role: "group", "aria-label": "Version" }, VERSIONS.map(versionButton)),
  );
  if (change) showVersion(cell, find("#changes input").checked ? "change" : "final");
  return cell;
}

function remark(kind, label, message) {
  return element(`p.remark.${kind}`, {}, element("b", {}, label), " ", element("bdi.text", {}, message));
}

function versionButton(version) {
  const button = element("button", { type: "button", value: version }, version);
  button.onclick = () => showVersion(button.closest("td"), version);
  return button;
}

function showVersion(cell, version) {
  cell.dataset.version = version;
  for (const button of cell.querySelectorAll("button")) button.ariaPressed = button.value === version;
}

/** Prose, a chip for each standalone placeholder, and numbered tags around a pair. */
function drawn(parts) {
  return parts.map((part) => {
    if (typeof part === "string") return part;
    const [mark, shows] = part;
    const label = mark.replace(/\D/g, "");
    if (shows) return element("bdi.chip", {}, shows);
    const side = !isPaired(mark) ? "alone" : mark.startsWith("/") ? "closing" : "opening";
    const title = { alone: "Markup", opening: "Start of markup", closing: "End of markup" }[side];
    return element(`span.mark.${side}`, { "data-label": label, title: `${title} ${label}` });
  });
}
