// Joins the parts. The address has the selected node's id, so links and the back button work.

const tree = new Tree(byId("tree"), select);
const plan = new Plan(byId("plan"), select);
const changedNodes = Object.keys(scene.changes).map(Number);

function show(node) {
  const inspector = byId("inspector");
  // A link that was followed is about to go, and the focus must not go with it.
  if (inspector.contains(document.activeElement)) inspector.focus();
  inspector.replaceChildren(...inspect(node));
  inspector.scrollTop = 0;
  tree.reveal(node);
  plan.select(node);
}

function select(node) {
  history.replaceState(null, "", `#${encodeURIComponent(ids[node])}`);
  show(node);
}

function nodeInAddress() {
  return numbersById().get(new URLSearchParams(`id=${location.hash.slice(1)}`).get("id"));
}

function setUpHeader() {
  document.title = scene.files.join(" → ");
  byId("title").append(text("", document.title));
  const count = (kind) => flags.filter((_, node) => changeOf(node) === kind).length;
  const changes = isReview ? ["added", "removed", "changed"] : [];
  byId("summary").append(
    make("span", "", counted(nodeCount - 1 - count("removed"), "node")),
    ...changes.map((kind) => make("span", kind, `${count(kind).toLocaleString("en")} ${kind}`)),
    make("span", scene.warnings.length > 0 ? "warning" : "", counted(scene.warnings.length, "warning")),
  );
  const key = [["faint", "node"], ["member", "of a prefab"], ...changes.map((kind) => [kind, kind])];
  byId("legend").append(...key.map(([className, word]) => make("span", className, `● ${word}`)));
}

function setUpSearch() {
  const field = byId("search");
  field.addEventListener("input", () => {
    const matches = field.value.trim() ? search(field.value.trim()) : null;
    byId("found").textContent = matches ? `${counted(matches.length, "node")} found` : "";
    tree.showMatches(matches);
    plan.showMatches(matches);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    byId("tree").focus();
    tree.list.moveTo(Math.max(tree.list.active, 0));
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== field) {
      event.preventDefault();
      field.focus();
      field.select();
    } else if (event.key === "Escape" && field.value) {
      field.value = "";
      field.dispatchEvent(new Event("input"));
    }
  });
}

function setUpPlan() {
  byId("axes").value = plan.axes.join("");
  byId("axes").addEventListener("change", (event) => plan.fit(Array.from(event.target.value, Number)));
  byId("zoom-in").addEventListener("click", () => plan.zoom(1.5));
  byId("zoom-out").addEventListener("click", () => plan.zoom(1 / 1.5));
  byId("fit").addEventListener("click", () => plan.fit());
  plan.fit();
}

function setUpReport(id, title, items, draw, nodeOf) {
  byId(`${id}-title`).textContent = `${title} (${items.length.toLocaleString("en")})`;
  byId(`${id}-pane`).hidden = items.length === 0;
  new List(byId(id), draw, (item) => select(nodeOf(item))).show(items);
}

function changeRow(node) {
  const paths = scene.changes[node].slice(0, 8).map(([path]) => spellPath(path));
  return make("div", "row", tag(changeOf(node)), nameOf(node), text("faint", paths.join(", ")));
}

function warningRow([node, severity, inFull, message]) {
  const row = make("div", "row", tag(severity), node > 0 && nameOf(node), text("faint", message));
  row.title = inFull;
  return row;
}

setUpHeader();
setUpSearch();
setUpReport("changes", "Changes", changedNodes, changeRow, (node) => node);
setUpReport("warnings", "Warnings", scene.warnings, warningRow, ([node]) => node ?? 0);
setUpPlan();
addEventListener("hashchange", () => show(nodeInAddress() ?? 0));
show(nodeInAddress() || changedNodes[0] || 0);
