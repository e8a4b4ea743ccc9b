// Follows the server's events. New data is drawn in place, so the reader keeps their position.

function status(word, failure) {
  Object.assign(byId("live"), { hidden: false, textContent: word, className: word.toLowerCase() });
  Object.assign(byId("failure"), { hidden: !failure, textContent: failure ?? "" });
}

const MOST_LOST = 5;
byId("alerts").prepend(h("div", { id: "lost", role: "alert" }));

function showLost(lost, notCompared) {
  const words = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", null, part) : part));
  const line = ({ text, node, at }) =>
    h("div", null, h("b", null, "Protection lost. "), words(text), " ", h("a", { href: nodeOf(node) && hrefTo(node) }, at));
  const more = lost.length - MOST_LOST;
  put(
    "lost",
    lost.slice(0, MOST_LOST).map(line),
    more > 0 && h("div", null, words(`And ${more} more, which \`stellar-memory impact\` lists.`)),
    notCompared && h("div", null, words(`Not all behaviour was compared. ${notCompared}`)),
  );
}

byId("alerts").append(h("div", { id: "notice", hidden: true }));

let catchingUp = Promise.resolve();

stepsOf = (id) =>
  fetch(`/steps${location.search}&${new URLSearchParams({ id })}`)
    .then((reply) => reply.json())
    .catch(() => ({}));

async function catchUp(versions, settled) {
  if (versions.drawing === data.versions.drawing && versions.details === data.versions.details) {
    // An edit may change a step and nothing else.
    if (settled) document.querySelector(".traced")?.replaceWith(tracedPanel(state.node));
    return;
  }
  const drawn = data.versions.drawing;
  load(new DOMParser().parseFromString(await (await fetch(`/${location.search}`)).text(), "text/html"));
  if (data.versions.drawing !== drawn) return follow();
  drawHeader();
  if (tableShown()) draw();
  drawSide();
}

function report(event) {
  const { state: word, failure, versions, lost, notCompared, notice } = JSON.parse(event.data);
  put("notice", rich(notice));
  byId("notice").hidden = !notice;
  showLost(lost, notCompared);
  status(word, failure && `The rescan failed, so this is the last good picture. ${failure}`);
  catchingUp = catchingUp.then(() => catchUp(versions, event.type !== "scanning")).catch(() => byId("live").textContent === "STOPPED" || status("OFFLINE"));
}

(async () => {
  for (;;) {
    const ending = await listen(report);
    status(ending === "bye" ? "STOPPED" : "OFFLINE");
    await rejoin();
  }
})();
