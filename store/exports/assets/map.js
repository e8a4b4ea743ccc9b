// The map: a card for each contract, an arrow for each call between two.

const SMALLEST_AT_FIRST = 0.72; // below this, text is too small to read, and scrolling is better
const PHONE = 600;
const SMALLEST_ON_A_PHONE = 0.35; // there, two fingers enlarge it
const LARGEST_FIT = 1.35;
const SMALLEST_TITLE = 0.68;
let zoom = null; // a scale, or "fit" for the whole map; until a button is pressed, its width decides

function card(item) {
  const size = { width: `${data.drawing.cardWidth}px`, height: `${item.height}px` };
  const place = item.at && { position: "absolute", left: `${item.at[0]}px`, top: `${item.at[1]}px` };
  const more = (row) => h("a.row.more", { href: hrefInto(item.id) }, row.name);
  return h(
    `div.card.${item.role ? "side" : ""}`,
    { style: { ...size, ...place }, "data-id": item.id },
    h(
      "a.top",
      { href: hrefInto(item.id), title: `Open ${nodeOf(item.id).name}` },
      h("span.title", null, cardTitle(item.name), warningBadge(item.warnings)),
      item.lines.map((line) => h("span.counts", null, line)),
      item.tags.length > 0 && h("span.tags", null, item.tags.map((tag) => h("span.tag", null, tag))),
    ),
    item.lists.map((rows) => h("div.rows", null, rows.map((row) => (row.id ? box(row, "a.row") : more(row))))),
  );
}

const cardTitle = (name) => h("span.name", null, name);

// A long name shrinks before it is cut.
function fitTitles() {
  for (const name of byId("canvas").querySelectorAll(".title .name")) {
    const share = name.clientWidth / name.scrollWidth;
    if (share < 1) name.style.fontSize = `${Math.max(SMALLEST_TITLE, share - 0.02)}em`;
  }
}

function callLabel(call) {
  const [from, to] = [call.from, call.to].map((id) => nodeOf(id).name);
  return `${from} ${call.possible ? "may call" : "calls"} ${to}${call.methods.length ? `: ${call.methods.join(", ")}` : ""}`;
}

function shelf(title, items) {
  return items.length > 0 && h("section.shelf", null, title && h("h2", null, title), h("div", null, items));
}

// The shelves wrap anew at each scale, so it is found by trying.
function fitMap(map, scale) {
  const canvas = byId("canvas");
  const overflows = () => canvas.scrollWidth > canvas.clientWidth || canvas.scrollHeight > canvas.clientHeight;
  for (map.style.zoom = scale; overflows() && scale > 0.02; ) map.style.zoom = scale *= 0.95;
}

function drawMap() {
  const { width, height, cards, calls, otherDeployments } = data.drawing;
  const apart = cards.filter((item) => !item.at);
  const wires = calls.map((call) => wire(call.possible ? "calls possible" : "calls", call.from, call.to, call.route, callLabel(call)));
  const across = width ? Math.min(LARGEST_FIT, (byId("canvas").clientWidth - 12) / (width + 44)) : 1;
  const scale = typeof zoom === "number" ? zoom : Math.max(byId("canvas").clientWidth < PHONE ? SMALLEST_ON_A_PHONE : SMALLEST_AT_FIRST, across);
  const drawn = () => byId("canvas").firstChild;
  const zoomTo = (text, title, next) =>
    h("button", { title, "aria-label": title, onclick: () => ((zoom = next(Number(drawn().style.zoom))), draw()) }, text);
  put(
    "bar",
    tableSwitch(),
    h(
      "div.switch",
      null,
      zoomTo("−", "Zoom out", (now) => Math.max(Math.min(now, 0.2), now / 1.2)),
      zoomTo("Fit", "Fit the window", () => "fit"),
      zoomTo("+", "Zoom in", (now) => Math.min(2.5, now * 1.2)),
    ),
  );
  const size = { width: `${width}px`, height: `${height}px` };
  put(
    "canvas",
    h(
      "div.map",
      { style: { zoom: scale } },
      width > 0 &&
        h("div.plan", { style: size }, svg("svg", { width, height }, wires), cards.filter((each) => each.at).map(card)),
      shelf(width > 0 && "Not linked to another contract here", apart.filter((each) => each.role !== "test only").map(card)),
      shelf("Used only in tests", apart.filter((each) => each.role === "test only").map(card)),
      shelf("Deployments of no contract here", otherDeployments.map((each) => box(each))),
      cards.length === 0 && h("p.empty", null, "No Soroban contract was found in this folder."),
    ),
  );
  fitTitles();
  const possible = calls.some((call) => call.possible) && sample("plain possible", "may call");
  const warned = cards.some((each) => each.warnings) && h("span", null, warningBadge(1), "open warnings");
  put("legend", sample("plain", "calls"), possible, warned, h("span.hint", null, "Open a contract to see inside it."));
  if (zoom === "fit") fitMap(drawn(), across);
}
