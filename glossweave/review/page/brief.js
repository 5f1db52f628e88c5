function briefView(work) {
  const sections = work.briefs.map(({ brief, source, target, language, files }) => {
    const passage = (title, text, attributes) =>
      text && element("section", {}, element("h2", {}, title), element("p.prose", attributes, text));
    return element(
      "article.brief",
      {},
      work.briefs.length > 1 && element("p.key", {}, separated(files.map(isolated), ", ")),
      passage("Brief", brief, { dir: "auto" }),
      element(
        "div.summaries",
        {},
        passage("Summary of the source", source, written(language)),
        passage("Summary of the translation", target, written(work.language)),
      ),
    );
  });
  const why = "No brief or summary was written. Short documents and the built-in models go without.";
  return { body: sections.length ? sections : empty(why) };
}
