// The page's data and state, and helpers that build elements. Text only ever enters as text nodes.

const data = {}; // drawing, details and their versions
const state = { open: null, node: null, finding: null, tab: "findings", view: null, table: null }; // kept in the URL's fragment

const byId = (id) => document.getElementById(id);
const nodeOf = (id) => (Object.hasOwn(data.details.nodes, id) ? data.details.nodes[id] : null);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element[name] = value;
    else if (value || value === 0) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

// h("a.card.wide", { href }, "text", child, [more])
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return fill(element, attributes, children);
}

// The parser gives the element its namespace, which spares the page the one URL that it would otherwise hold.
const SVG = new DOMParser().parseFromString("<svg></svg>", "text/html").body.firstChild.namespaceURI;
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

function put(id, ...children) {
  byId(id).replaceChildren();
  fill(byId(id), null, children);
}

function href(change) {
  const entries = Object.entries({ ...state, ...change });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}

// Selects a node, and opens the contract that it is drawn in unless it is in view already.
function hrefTo(id, more) {
  const node = nodeOf(id);
  const inView = !state.open && ["contract", "deployment"].includes(node?.kind);
  const home = node?.kind === "contract" ? id : node?.contract;
  const open = home && !inView ? home : state.open;
  return href({ open, node: id, finding: null, tab: "details", view: open === state.open && state.view, ...more });
}

const hrefInto = (id) => href({ open: id, node: id, finding: null, view: null });

const warningBadge = (count) => count > 0 && h("span.badge", { title: plural(count, "open warning") }, `! ${count}`);

// A key, function, token or deployment. Clicking the selected one lets go of it.
function box(item, selector = "a.box") {
  const selected = item.id === state.node;
  const attributes = {
    href: selected ? href({ node: state.open, finding: null, tab: "findings" }) : nodeOf(item.id) && hrefTo(item.id),
    title: [item.name, item.hint].filter(Boolean).join("\n"),
    "data-id": item.id,
  };
  return h(
    `${selector}.${item.kind}.${item.tier ?? ""}`,
    attributes,
    h("span.name", null, item.name),
    warningBadge(item.warnings),
    h("span.remark", null, selector === "a.row" && item.tier ? item.tier : item.remark),
  );
}

// A smooth line that leaves and meets each point level.
function curve(points) {
  const legs = points.slice(1).map(([x, y], at) => {
    const [fromX, fromY] = points[at];
    const middle = (fromX + x) / 2;
    return `C${middle} ${fromY} ${middle} ${y} ${x} ${y}`;
  });
  return `M${points[0].join(" ")}${legs.join("")}`;
}

function wire(kind, from, to, points, title) {
  const [x, y] = points.at(-1);
  const back = kind === "reads" ? 0 : x > points[0][0] ? -7 : 7; // room for the head
  return svg(
    "g",
    { class: `wire ${kind}`, "data-from": from, "data-to": to },
    title && svg("title", null, title),
    svg("path", { class: "line", d: curve([...points.slice(0, -1), [x + back, y]]) }),
    back && svg("path", { class: "head", d: `M${x} ${y}l${back} -3.5v7z` }),
  );
}

const sample = (kind, text) =>
  h("span", null, svg("svg", { width: 30, height: 10 }, wire(kind, "", "", [[0, 5], [30, 5]])), text);

// Brings out one node and whatever is joined to it.
function spotlight(id) {
  const canvas = byId("canvas");
  const lit = new Set([id]);
  for (const each of canvas.querySelectorAll("[data-from]")) {
    const { from, to } = each.dataset;
    const touches = from === id || to === id;
    each.classList.toggle("lit", touches);
    if (touches) lit.add(from).add(to);
  }
  const drawn = [...canvas.querySelectorAll("[data-id]")];
  for (const each of drawn) {
    each.classList.toggle("lit", lit.has(each.dataset.id));
    each.classList.toggle("selected", each.dataset.id === state.node);
  }
  canvas.classList.toggle("spotlit", drawn.some((each) => each.dataset.id === id && !each.matches(".row")));
}
