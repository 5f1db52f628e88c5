const ORIGINS = { glossary: "from the glossary", prepass: "from the pre-pass", learnt: "learnt on the way" };

function termsView(work, { q }) {
  const textsOf = (term) => [term.source, term.target, term.note, ...term.rivals];
  const page = paged(work.terms.filter(searching(q, textsOf)), "term");
  const headings = ["Term", work.language.name, "Mentions", "Consistency", "Conflicts"];
  const rows = page.shown.map((term) => termRow(work, term));
  const nothing = work.terms.length ? "No term matches." : "No names or terms are on record.";
  return { page, highlighted: [q], body: rows.length ? table("terms", headings, rows) : empty(nothing) };
}

function termRow(work, term) {
  const { index, source, target, kind, gender, same, note, origin, mentions, rivals } = term;
  const phrase = (text, language) => element("bdi.text", written(language), text);
  const detail = (...items) => element("small", {}, separated(items, " · "));
  const name = [phrase(source, term.language), detail(kind, gender, same && ["alias of ", isolated(same)])];
  const segments = counted(mentions.length, "segment");
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, name),
    element("td", {}, phrase(target, work.language), detail(ORIGINS[origin], note && isolated(note))),
    element("td", {}, mentions.length ? link("a", address({ term: index }), segments) : detail("none")),
    element("td", {}, consistency(term)),
    element(
      "td.rivals",
      {},
      separated(
        rivals.map((rival) => phrase(rival, work.language)),
        ", ",
      ),
    ),
  );
}

function consistency({ index, enforced, checked, departures }) {
  if (!checked) return element("small", {}, enforced ? "not checked" : "advice, not enforced");
  const held = checked - departures.length;
  const departing = address({ term: index, departing: "yes" });
  return [
    element("div.meter", {}, bar(held / checked), percent(held, checked)),
    departures.length && link("a.departures", departing, counted(departures.length, "departure")),
  ];
}
