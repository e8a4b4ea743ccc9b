// Finds any node by its name.

const MOST_HITS = 12;
const SOUGHT_FIRST = ["deployment", "error", "storage", "function", "contract"];

// How well it goes by what was typed: by its very name, by that name's start or part, or only by what surrounds it.
function closeness(node, typed) {
  const last = typed.split(/[\s.]+/).findLast(Boolean);
  const names = node.soughtAs.map((name) => name.toLowerCase());
  if (names.includes(typed) || node.shortName.toLowerCase() === typed) return 4;
  if (names.includes(last)) return 3;
  return names.some((name) => name.startsWith(last)) ? 2 : names.some((name) => name.includes(last)) ? 1 : 0;
}

function search(query) {
  const typed = query.toLowerCase();
  const words = typed.split(/[\s.]+/).filter(Boolean);
  const fits = ([id, node]) => {
    const text = [id, node.fullName, ...node.soughtAs].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const score = (node) =>
    closeness(node, typed) * 1e5 - node.testOnly * 1e4 + SOUGHT_FIRST.indexOf(node.kind) * 100 - node.soughtAs[0].length;
  const hits = words.length ? Object.entries(data.details.nodes).filter(fits) : [];
  return hits.map((each) => [score(each[1]), each]).sort((a, b) => b[0] - a[0]).map(([, each]) => each);
}

function showHits(most = MOST_HITS) {
  const query = byId("search").value.trim();
  const hits = search(query);
  const hit = ([id, node]) =>
    h(
      "a",
      { href: node.kind === "contract" ? hrefInto(id) : hrefTo(id), title: node.fullName, onclick: () => setTimeout(closeSearch) },
      h("span.name", null, node.fullName),
      h("span.remark", null, node.kind),
    );
  const showRest = () => {
    showHits(Infinity);
    byId("hits").children[most].focus();
  };
  put(
    "hits",
    hits.slice(0, most).map(hit),
    hits.length > most && h("button.hint", { onclick: showRest }, `and ${hits.length - most} more`),
    hits.length === 0 && h("span.hint", null, "Nothing has that name."),
  );
  byId("hits").hidden = !query;
}

function closeSearch() {
  byId("search").value = "";
  byId("search").blur();
  showHits();
}

byId("search").oninput = byId("search").onfocus = () => showHits();
for (const name of ["pointerdown", "focusin"]) {
  addEventListener(name, (event) => byId("finder").contains(event.target) || (byId("hits").hidden = true));
}
addEventListener("hashchange", () => (byId("hits").hidden ||= document.activeElement !== byId("search")));
byId("finder").onkeydown = (event) => {
  const stops = [byId("search"), ...byId("hits").querySelectorAll("a, button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  event.stopPropagation();
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  } else if (event.key === "Enter" && event.target === stops[0]) stops[1]?.click();
  else if (event.key === "Escape") closeSearch();
};
