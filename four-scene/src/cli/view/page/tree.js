// The tree of nodes, which lists the matches in its place during a search.

// Deeper rows are not indented further, or their names would be out of sight.
const DEEPEST_INDENT = 12;
// At first, as many levels are open as fit in this many rows.
const FIRST_ROWS = 200;

class Tree {
  open = new Set();
  matches = null;
  selected = -1;
  depths = new Uint32Array(nodeCount);

  constructor(element, choose) {
    this.list = new List(element, (node) => this.row(node), choose);
    element.addEventListener("keydown", (event) => this.onKey(event));
    for (let node = 1; node < nodeCount; node++) this.depths[node] = parents[node] && this.depths[parents[node]] + 1;
    let level = childrenOf.get(0) ?? [];
    for (let rows = level.length; level.length > 0; ) {
      const below = level.flatMap((node) => childrenOf.get(node) ?? []);
      if ((rows += below.length) > FIRST_ROWS) break;
      level.forEach((node) => this.open.add(node));
      level = below;
    }
    this.refresh();
  }

  refresh() {
    const rows = this.matches ?? this.rowsInSight();
    this.list.show(rows, rows.indexOf(this.selected));
  }

  rowsInSight() {
    const [rows, pending] = [[], [0]];
    while (pending.length > 0) {
      const node = pending.pop();
      const children = (node === 0 || this.open.has(node)) && childrenOf.get(node);
      for (let at = children?.length ?? 0; at > 0; at--) pending.push(children[at - 1]);
      rows.push(node);
    }
    return rows;
  }

  showMatches(matches) {
    this.matches = matches;
    this.list.element.scrollTop = 0;
    this.refresh();
    if (!matches) this.reveal(this.selected);
  }

  reveal(node) {
    this.selected = node;
    const closed = ancestorsOf(node).filter((ancestor) => !this.open.has(ancestor));
    closed.forEach((ancestor) => this.open.add(ancestor));
    if (closed.length > 0) this.refresh();
    this.list.activate(this.list.items.indexOf(node));
  }

  canOpen(node) {
    return !this.matches && node > 0 && childrenOf.has(node);
  }

  toggle(node) {
    if (!this.open.delete(node)) this.open.add(node);
    this.refresh();
  }

  onKey(event) {
    const [node, opens] = [this.selected, event.key === "ArrowRight"];
    if (this.matches || !(opens || event.key === "ArrowLeft")) return;
    event.preventDefault();
    if (this.canOpen(node) && this.open.has(node) !== opens) this.toggle(node);
    else if (opens && childrenOf.has(node)) this.list.choose(childrenOf.get(node)[0]);
    else if (!opens) this.list.choose(parents[node]);
  }

  row(node) {
    const twisty = make("span", "twisty", this.canOpen(node) && (this.open.has(node) ? "▾" : "▸"));
    twisty.ariaHidden = true;
    const path = this.matches && text("faint", ancestorsOf(node, 3).reverse().map(labelOf).join(" / "));
    const row = make("div", "row", !this.matches && twisty, nameOf(node), ...tagsOf(node), path);
    if (!this.matches) {
      row.ariaLevel = this.depths[node] + 1;
      row.style.paddingLeft = `${6 + 14 * Math.min(this.depths[node], DEEPEST_INDENT)}px`;
    }
    if (this.canOpen(node)) {
      row.ariaExpanded = this.open.has(node);
      twisty.addEventListener("click", (event) => (event.stopPropagation(), this.toggle(node)));
    }
    return row;
  }
}
