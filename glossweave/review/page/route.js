// All that is chosen lives in the address, so that Back, reloading and bookmarks work.

const PAGE_SIZE = 100;
const works = JSON.parse(find("#content").textContent);

const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const currentWork = () => works.find((work) => work.language.lang === route().to) ?? works[0];

function address(choices) {
  const chosen = Object.entries({ to: route().to, ...choices }).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(chosen)}`;
}

/** The present choices with these changes, from the first page. */
const changed = (changes) => address({ ...route(), page: null, at: null, ...changes });
const link = (name, href, ...children) => element(name, { href }, children);

function go(href, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  draw();
}

/** Only one page is ever drawn, which keeps any length of document quick. */
function paged(items, noun, wanted = Number(route().page) || 1) {
  const pages = Math.ceil(items.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(Math.floor(wanted), pages));
  const start = (page - 1) * PAGE_SIZE;
  const shown = items.slice(start, start + PAGE_SIZE);
  const range = pages > 1 ? `${number(start + 1)}–${number(start + shown.length)} of ` : "";
  const turn = (to, rel, label) =>
    element("a", { rel, href: to >= 1 && to <= pages && changed({ page: to }) }, label);
  const pager = (label) => {
    if (pages < 2) return null;
    const field = element("input", { type: "number", min: 1, max: pages, value: page, "aria-label": "Page" });
    field.onchange = () => location.assign(changed({ page: field.value }));
    const middle = element("span", {}, field, ` of ${number(pages)}`);
    const parts = [turn(page - 1, "prev", "Previous"), middle, turn(page + 1, "next", "Next")];
    return element("nav.pager", { "aria-label": label }, parts);
  };
  return {
    shown,
    status: range + counted(items.length, noun),
    top: pager("Pages"),
    bottom: pager("More pages"),
  };
}
