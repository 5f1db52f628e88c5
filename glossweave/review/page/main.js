const VIEWS = {
  segments: { label: "Segments", make: segmentsView },
  terms: { label: "Terms", make: termsView },
  brief: { label: "Brief", make: briefView },
  cost: { label: "Cost", make: costView },
};

/** The name from the address if there is such an option, else the first. */
const chosen = (options, name) => (Object.hasOwn(options, name) ? name : Object.keys(options)[0]);

let framed; // the work whose heading and files are on the page

function draw() {
  const [work, choices] = [currentWork(), route()];
  const view = chosen(VIEWS, choices.view);
  const focused = document.activeElement;
  if (work !== framed) drawFrame((framed = work));
  const { body, page, scope, highlighted = [] } = VIEWS[view].make(work, choices);

  document.body.dataset.view = view;
  for (const tab of find("#views").children) tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  find("#toolbar").hidden = find("#position").hidden = !page;
  if (find("#search").value !== (choices.q ?? "")) find("#search").value = choices.q ?? "";
  find("#file").value = work.files[choices.file] ? choices.file : "";
  find(`#filters [value=${chosen(FILTERS, choices.show)}]`).checked = true;
  fill(find("#position p"), page?.status, scope);
  fill(find("#position div"), page?.top);
  fill(find("#view"), body, page?.bottom);
  highlight(highlighted);
  if (focusSegment(choices.at, "center")) return;
  scrollTo(0, Math.min(scrollY, find("main").offsetTop));
  // The link that led here is gone, and Tab would start again from the top.
  if (!focused.isConnected) find("#position").focus({ preventScroll: true });
}

function drawFrame(work) {
  const { files, segments, terms, language, usage, problems, unfinished } = work;
  document.title = `${sourceNames(work)} to ${language.name} · glossweave review`;
  fill(find("h1"), sourceNames(work), element("span", {}, " to "), language.name);
  const checked = sum(terms.map((term) => term.checked));
  const held = checked - sum(terms.map((term) => term.departures.length));
  const done = segments.filter((segment) => segment.translation).length;
  const facts = [
    counted(files.length, "file"),
    `${number(done)} of ${counted(segments.length, "segment")} translated`,
    checked && `terms hold in ${percent(held, checked)} of ${counted(checked, "mention")}`,
    spent(usage),
  ];
  fill(find("#overview"), separated(facts, " · "));
  const stopped = unfinished ? ["This work is unfinished: the same translate command resumes it."] : [];
  fill(
    find("#problems"),
    [...stopped, ...problems].map((problem) => element("li.remark.warning", {}, problem)),
  );
  const tab = ([view, { label }]) => element("a", { href: address({ view }), "data-view": view }, label);
  fill(find("#views"), Object.entries(VIEWS).map(tab));
  fill(
    find("#file"),
    new Option("All files", ""),
    files.map(({ name }, index) => new Option(name, index)),
  );
  find("#file").hidden = files.length < 2;
  find("#language").value = language.lang;
}

function start() {
  for (const list of works.flatMap((work) => [work.segments, work.terms])) {
    list.forEach((item, index) => (item.index = index));
  }
  fill(
    find("#language"),
    works.map(({ language }) => new Option(language.name, language.lang)),
  );
  find("#language").hidden = works.length < 2;
  const filter = ([value, { label }]) =>
    element("label", {}, element("input", { type: "radio", name: "show", value }), label, " ", element("b"));
  fill(find("#filters"), Object.entries(FILTERS).map(filter));

  find("#language").onchange = ({ target }) => go(address({ to: target.value, view: route().view }));
  find("#file").onchange = ({ target }) => go(changed({ file: target.value }));
  find("#filters").onchange = ({ target }) => go(changed({ show: target.value }));
  find("#search").oninput = ({ target }) => go(changed({ q: target.value }), { replace: true });
  find("#changes").onchange = ({ target }) => {
    for (const cell of document.querySelectorAll("[data-version]")) {
      showVersion(cell, target.checked ? "change" : "final");
    }
  };
  find("#help").onclick = KEYS["?"];
  new ResizeObserver(([{ target }]) => {
    document.documentElement.style.setProperty("--toolbar", `${target.offsetHeight}px`);
  }).observe(find("#toolbar"));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", draw);
  draw();
}

if (works.length) start();
else fill(find("#view"), empty("There is no stored work."));
