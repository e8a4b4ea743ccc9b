// Reads the data and the URL's fragment, and draws what they say.

function load(source) {
  data.versions = {};
  for (const name of ["drawing", "details"]) {
    data[name] = JSON.parse(source.getElementById(name).textContent);
    data.versions[name] = source.getElementById(name).dataset.version;
  }
}

function drawHeader() {
  const { name, purpose, counts, findings, caveats } = data.details;
  const warnings = findings.filter((finding) => finding.standing === "warn").length;
  const totals = Object.entries({ ...counts, "open warning": warnings }).map(([noun, count]) => plural(count, noun));
  put(
    "project",
    h("div", null, h("a", { href: "#" }, h("h1", null, name)), h("span.hint", null, totals.join(" · "))),
    purpose && h("p", { title: purpose }, purpose),
  );
  put("caveats", caveats.map((caveat) => h("div", null, rich(caveat))));
}

function draw() {
  const canvas = byId("canvas");
  const { scrollLeft, scrollTop } = canvas;
  if (state.open) drawInside(state.open);
  else if (tableShown()) drawTable(tableShown());
  else drawMap();
  canvas.scrollTo(scrollLeft, scrollTop);
  spotlight(state.node);
}

function follow() {
  const before = { ...state };
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const name in state) state[name] = asked.get(name);
  if (!Object.hasOwn(data.drawing.insides, state.open)) state.open = null;
  if (!nodeOf(state.node)) state.node = state.open;
  state.tab ??= "findings";
  const focused = document.activeElement?.dataset?.id;
  drawHeader();
  draw();
  drawSide();
  if (state.open !== before.open || state.view !== before.view || state.table !== before.table) byId("canvas").scrollTo(0, 0);
  if (state.tab !== before.tab || (state.tab === "details" && state.node !== before.node)) byId("panel").scrollTo(0, 0);
  if (state.node !== before.node || state.finding !== before.finding) {
    for (const each of document.querySelectorAll(".selected")) each.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  if (focused) byId("canvas").querySelector(`a[data-id="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
}

const pointAt = (event) => spotlight(event.target.closest("[data-id]:not(.row)")?.dataset.id ?? state.node);
byId("canvas").addEventListener("mouseover", pointAt);
byId("canvas").addEventListener("focusin", pointAt);
byId("canvas").addEventListener("mouseleave", () => spotlight(state.node));
addEventListener("hashchange", follow);
addEventListener("resize", draw);
addEventListener("keydown", (event) => {
  if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "Escape") {
    const open = state.node === state.open ? null : state.open;
    location.hash = href({ open, node: open, finding: null, tab: "findings", view: open && state.view });
  }
});
load(document);
follow();
