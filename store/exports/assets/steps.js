// An entry point's steps as a tree that folds; for a key its writes, and for an error its conditions.

const toggled = new Map(); // what the reader opened or closed, so that a rescan keeps it
let stepsOf = async (id) => nodeOf(id).traced; // a live page asks its server instead
let lastSteps = {};

function folding(key, open, summary, children) {
  const ontoggle = (event) => toggled.set(key, event.target.open);
  return h("details", { open: toggled.get(key) ?? open, ontoggle }, h("summary", null, summary), children);
}

function stepItem(id, step) {
  const line = [
    h("span.number", null, step.number),
    h(`span.verb.${step.kind}`, null, step.verb),
    nodeOf(step.link) ? h("a", { href: hrefTo(step.link) }, h("code", null, step.text)) : h("code", null, step.text),
    h("span.site", { title: step.sites }, step.place),
    ...(step.invariants ?? []).map((why) => h("span.invariant", null, `Invariant: ${why}`)),
    step.gist && h(step.steps ? "span.gist" : "span.gist.cut", null, step.gist),
  ];
  const inner = step.steps && h("ol.steps", null, step.steps.map((each) => stepItem(id, each)));
  return h("li", null, inner ? folding(`${id} ${step.number}`, step.open, line, inner) : line);
}

function tracedBlocks(id, { steps, terms, cautions, sections }) {
  const term = ([name, text]) => h("li", null, h("code", null, h("strong", null, name), ` = ${text}`));
  return [
    steps?.length > 0 && [heading("Steps"), h("ol.steps", null, steps.map((step) => stepItem(id, step)))],
    cautions?.map((text) => h("p.empty", null, text)),
    terms?.length > 0 && folding(`${id} terms`, terms.length < 6, "Named terms", h("ul.facts", null, terms.map(term))),
    sections?.map(([title, facts]) => [heading(title, facts.length), h("ul.facts", null, facts.map(fact))]),
  ];
}

// What was last drawn for this node stays until the answer comes, so the panel does not jump.
function tracedPanel(id) {
  const holder = h("div.traced", null, lastSteps.id === id && tracedBlocks(id, lastSteps.traced));
  stepsOf(id).then((traced = {}) => {
    if (id !== state.node) return;
    lastSteps = { id, traced };
    holder.replaceChildren();
    fill(holder, null, tracedBlocks(id, traced));
  });
  return holder;
}
