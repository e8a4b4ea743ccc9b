// Beside the picture: findings, the selected node's story, and what people wrote.

const STANDINGS = { warn: "Warnings", info: "Worth knowing", accepted: "Accepted" };

// Sentences mark code with backticks.
const rich = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", null, part) : part));
const where = (place) => place && h("span.place", null, place.split(/(?<=\/)/).map((part) => [part, h("wbr")]));
const heading = (title, count) => h("h2", null, title, count > 1 && h("span.count", null, `${count}`));

function findingCard(finding, unfolded) {
  const selected = finding.id === state.finding;
  const node = nodeOf(finding.nodeId);
  const select = { finding: finding.id, tab: state.tab };
  const target = selected ? href({ finding: null }) : node ? hrefTo(finding.nodeId, select) : href(select);
  const step = (each) => h("li", null, rich(each.text), where(`${each.path}:${each.line}`));
  return h(
    `article.finding.${finding.standing}.${selected ? "selected" : ""}`,
    null,
    h(
      unfolded ? "div" : "a",
      { href: !unfolded && target },
      h("span.about", null, h("span.category", null, finding.category), h("span.name", null, node?.shortName)),
      h("span.message", null, rich(finding.message)),
      where(finding.place),
    ),
    (selected || unfolded) &&
      h(
        "div.unfolded",
        null,
        finding.evidence.length > 0 && h("ol", null, finding.evidence.map(step)),
        finding.accepted && h("p", null, h("strong", null, "Accepted: "), finding.accepted.reason),
        h("p", null, h("strong", null, "Fix: "), rich(finding.fix)),
        h("span.place", null, finding.id),
      ),
  );
}

function findingsInView() {
  const own = state.open && new Set(nodeOf(state.open).findings);
  return data.details.findings.filter((finding) => !own || own.has(finding.id));
}

function findingsPanel() {
  const findings = findingsInView();
  const groups = Object.entries(STANDINGS).map(([standing, title]) => {
    const some = findings.filter((finding) => finding.standing === standing);
    return some.length > 0 && [heading(title, some.length), some.map((finding) => findingCard(finding))];
  });
  const others = data.details.findings.length - findings.length;
  const everywhere = href({ open: null, node: null, finding: null, view: null });
  return [
    findings.length ? groups : h("p.empty", null, state.open ? "No finding on this contract." : "No findings."),
    others > 0 && h("p.empty", null, h("a", { href: everywhere }, `${others} more in the rest of the project`)),
  ];
}

// In "name: what it does", only the name is the link.
function fact([text, id, place]) {
  const [, name, rest = ""] = text.match(/^([^`]+?)(: .*)$/s) ?? [text, text];
  return h("li", null, nodeOf(id) ? [h("a", { href: hrefTo(id) }, rich(name)), rich(rest)] : rich(text), where(place));
}

function detailsPanel() {
  const node = nodeOf(state.node);
  if (!node) return h("p.empty", null, "Click anything in the picture to see its source location and its links.");
  const findings = data.details.findings.filter((finding) => node.findings.includes(finding.id));
  const notes = data.details.notes.filter((note) => note.nodeId === state.node);
  const memories = data.details.memories.filter((memory) => memory.anchors.includes(state.node));
  const sections = node.story.map(([title, facts]) => [
    title !== "About" && heading(title, facts.length),
    h("ul.facts", null, facts.map(fact)),
  ]);
  return [
    h("div.subject", null, h("span.category", null, node.kind), h("h1", null, node.kind === "storage" ? node.name : node.shortName), where(node.place)),
    sections[0],
    findings.length > 0 && [heading("Findings", findings.length), findings.map((each) => findingCard(each, findings.length < 3))],
    ["function", "storage", "error"].includes(node.kind) && tracedPanel(state.node),
    notes.length + memories.length > 0 && [heading("Remembered"), notes.map(noteCard), memories.map(memoryCard)],
    sections.slice(1),
  ];
}

const anchor = (id) => (nodeOf(id) ? h("a", { href: hrefTo(id) }, nodeOf(id).fullName) : h("span", null, id));

function written(kind, title, texts, anchors) {
  return h(
    "article.written",
    null,
    h("span.about", null, h("span.category", null, kind), h("strong", null, title)),
    texts.filter(Boolean).map((text) => h("p", null, rich(text))),
    h("div.anchors", null, anchors.filter((id) => id && id !== state.node).map(anchor)),
  );
}

const noteCard = (note) => written("note", note.title, [note.text], [note.nodeId]);

function memoryCard(memory) {
  const kind = memory.state === "promoted" ? "rule" : memory.kind.replaceAll("_", " ");
  const texts = [memory.what !== memory.title && memory.what, memory.learned];
  return written(memory.shared ? kind : `personal ${kind}`, memory.title, texts, memory.anchors);
}

function memoriesPanel() {
  const cards = [...data.details.memories.map(memoryCard), ...data.details.notes.map(noteCard)];
  return cards.length ? cards : h("p.empty", null, "No shared memory or note yet. Personal ones show only with --personal.");
}

function drawSide() {
  const { memories, notes } = data.details;
  const tabs = {
    findings: ["Findings", findingsInView().length, findingsPanel],
    details: ["Details", 0, detailsPanel],
    memories: ["Memories", memories.length + notes.length, memoriesPanel],
  };
  const current = Object.hasOwn(tabs, state.tab) ? state.tab : "findings";
  const tab = ([name, [title, count]]) =>
    h("a", { href: href({ tab: name }), "aria-current": name === current }, title, count > 0 && h("span.count", null, `${count}`));
  put("tabs", Object.entries(tabs).map(tab));
  put("panel", tabs[current][2]());
}
