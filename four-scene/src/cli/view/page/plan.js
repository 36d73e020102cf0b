// Where the nodes are, seen along one axis.

// Of the nodes that fall within one cell of this many pixels, only one of each kind is drawn.
const CELL = 3;
const MOST_LABELS = 400;
const PICK_DISTANCE = 14;
// Later kinds are drawn over earlier ones.
const KINDS = ["node", "member", "changed", "removed", "added"];

class Plan {
  centre = [0, 0];
  // Pixels for each unit.
  scale = 1;
  selected = 0;
  references = [];
  matches = null;
  isFitted = true;

  constructor(canvas, choose) {
    Object.assign(this, { canvas, choose, pen: canvas.getContext("2d") });
    this.byKind = KINDS.map(() => []);
    for (let node = 1; node < nodeCount; node++) {
      const kind = changeOf(node) ?? (flags[node] & (IS.member | IS.instance) ? "member" : "node");
      if (this.hasPlace(node)) this.byKind[KINDS.indexOf(kind)].push(node);
    }
    const spread = [0, 1, 2].map((axis) => this.extent(axis)).map(([least, most]) => most - least);
    this.axes = spread[2] === 0 && spread[1] > 0 ? [0, 1] : [0, 2];
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    canvas.addEventListener("pointerdown", (event) => this.onPress(event));
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    ["focus", "blur"].forEach((name) => canvas.addEventListener(name, () => this.redraw()));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    new ResizeObserver(() => (this.isFitted ? this.fit() : this.redraw())).observe(canvas);
  }

  hasPlace(node) {
    return places[3 * node] !== null && places[3 * node + 1] !== null && places[3 * node + 2] !== null;
  }

  extent(axis) {
    let [least, most] = [Infinity, -Infinity];
    for (const nodes of this.byKind) {
      for (const node of nodes) {
        least = Math.min(least, places[3 * node + axis]);
        most = Math.max(most, places[3 * node + axis]);
      }
    }
    return least <= most ? [least, most] : [0, 0];
  }

  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  // From above, z runs down the screen. From elsewhere, y runs up.
  get directions() {
    return [1, this.axes[1] === 1 ? -1 : 1];
  }

  // The functions that give a node's x and y on the screen.
  projection(from = places) {
    const { size, directions } = this;
    return this.axes.map((axis, at) => {
      const factor = this.scale * directions[at];
      const offset = size[at] / 2 - this.centre[at] * factor;
      return (node) => from[3 * node + axis] * factor + offset;
    });
  }

  fit(axes = this.axes) {
    const extents = axes.map((axis) => this.extent(axis));
    const scale = Math.min(...extents.map(([least, most], at) => Math.max(this.size[at] - 150, 50) / (most - least)));
    this.centre = extents.map(([least, most]) => (least + most) / 2);
    Object.assign(this, { axes, scale: Number.isFinite(scale) ? scale : 40, isFitted: true });
    this.redraw();
  }

  pan(pixels) {
    this.centre = this.centre.map((middle, at) => middle + pixels[at] / (this.scale * this.directions[at]));
    this.isFitted = false;
    this.redraw();
  }

  // `around` is in pixels from the middle, and stays where it is.
  zoom(factor, around = [0, 0]) {
    this.pan(around);
    this.scale = Math.min(Math.max(this.scale * factor, 1e-38), 1e9);
    this.pan(around.map((pixels) => -pixels));
  }

  select(node, isCentred = false) {
    Object.assign(this, { selected: node, references: referencesOf(node).filter((it) => this.hasPlace(it)) });
    const offsets = this.projection().map((coordinate, at) => coordinate(node) - this.size[at] / 2);
    const isOutside = offsets.some((pixels, at) => Math.abs(pixels) > this.size[at] / 2);
    if (this.hasPlace(node) && (isCentred || isOutside)) this.pan(offsets);
    this.redraw();
  }

  showMatches(matches) {
    this.matches = matches && new Set(matches);
    this.redraw();
  }

  // Picking again goes on to the next of the nodes that lie on one spot.
  pick([left, top], reach) {
    const [x, y] = this.projection();
    let [nearest, least] = [[], reach];
    for (const node of this.byKind.flat()) {
      const distance = Math.hypot(x(node) - left, y(node) - top);
      if (distance < least) [nearest, least] = [[], distance];
      if (distance === least) nearest.push(node);
    }
    if (nearest.length > 0) this.choose(nearest[(nearest.indexOf(this.selected) + 1) % nearest.length]);
  }

  onKey(event) {
    const actions = {
      ArrowLeft: () => this.pan([-40, 0]),
      ArrowRight: () => this.pan([40, 0]),
      ArrowUp: () => this.pan([0, -40]),
      ArrowDown: () => this.pan([0, 40]),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.fit(),
      f: () => this.select(this.selected, true),
      Enter: () => this.pick(this.size.map((pixels) => pixels / 2), Infinity),
    };
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    this.zoom(Math.exp(-pixels / 400), [event.offsetX - this.size[0] / 2, event.offsetY - this.size[1] / 2]);
  }

  onPress(press) {
    let [last, isDrag] = [press, false];
    this.canvas.setPointerCapture(press.pointerId);
    this.canvas.onpointermove = (move) => {
      isDrag ||= Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY) > 3;
      if (!isDrag) return;
      this.pan([last.clientX - move.clientX, last.clientY - move.clientY]);
      last = move;
    };
    this.canvas.onlostpointercapture = () => {
      this.canvas.onpointermove = null;
      if (!isDrag) this.pick([press.offsetX, press.offsetY], PICK_DISTANCE);
    };
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, pen, size } = this;
    [canvas.width, canvas.height] = size.map((pixels) => pixels * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    this.drawGrid(colour);
    this.drawLinks(colour);
    const inSight = this.drawNodes(colour);
    const own = this.hasPlace(this.selected) ? [this.selected, ...this.references.slice(0, MOST_LABELS)] : [];
    this.drawLabels(inSight.length <= MOST_LABELS ? own.concat(inSight.sort((a, b) => !changeOf(a) - !changeOf(b) || a - b)) : own, colour);
    if (canvas.matches(":focus-visible")) {
      const [x, y] = size.map((pixels) => pixels / 2);
      this.line([x - 8, y], [x + 8, y], colour("accent"));
      this.line([x, y - 8], [x, y + 8], colour("accent"));
    }
  }

  line(from, to, colour, dashes = []) {
    const { pen } = this;
    pen.strokeStyle = colour;
    pen.setLineDash(dashes);
    pen.beginPath();
    pen.moveTo(...from);
    pen.lineTo(...to);
    pen.stroke();
    pen.setLineDash([]);
  }

  drawGrid(colour) {
    const { pen, size, scale, directions } = this;
    const power = 10 ** Math.floor(Math.log10(70 / scale));
    const step = power * [1, 2, 5, 10].find((times) => power * times * scale >= 70);
    pen.fillStyle = colour("faint");
    for (const at of [0, 1]) {
      const first = Math.ceil((this.centre[at] - size[at] / 2 / scale) / step);
      for (let count = 0; count <= size[at] / (step * scale); count++) {
        const value = (first + count) * step;
        const pixel = Math.round((value - this.centre[at]) * scale * directions[at] + size[at] / 2) + 0.5;
        const ends = at ? [[0, pixel], [size[0], pixel]] : [[pixel, 0], [pixel, size[1]]];
        this.line(...ends, colour(value === 0 ? "rule" : "grid"));
        const label = `${"xyz"[this.axes[at]]} ${+value.toPrecision(9)}`;
        if (pixel > 56 && pixel < size[at] - 30) pen.fillText(label, ...(at ? [4, pixel - 3] : [pixel + 3, size[1] - 36]));
      }
    }
  }

  // Where moved nodes were, and what the selected one refers to.
  drawLinks(colour) {
    const at = (node, from) => this.projection(from).map((coordinate) => coordinate(node));
    const moved = Object.entries(scene.formerPlaces);
    for (const [node, former] of moved.filter(([node]) => moved.length <= MOST_LABELS || +node === this.selected)) {
      this.line(at(0, former), at(node), colour("changed"), [3, 3]);
      this.pen.strokeRect(...at(0, former).map((pixel) => pixel - 3), 6, 6);
    }
    for (const target of this.hasPlace(this.selected) ? this.references.slice(0, MOST_LABELS) : []) {
      this.line(at(this.selected), at(target), colour("accent"));
    }
  }

  // Returns the nodes in sight that match the search.
  drawNodes(colour) {
    const { pen, size, matches } = this;
    const [[x, y], columns, inSight] = [this.projection(), Math.ceil(size[0] / CELL), []];
    const dots = this.byKind.flatMap((nodes, kind) => {
      const [cells, faded, full] = [new Uint8Array(columns * Math.ceil(size[1] / CELL)), [], []];
      for (const node of nodes) {
        const [left, top] = [x(node), y(node)];
        if (!(left >= 0 && top >= 0 && left < size[0] && top < size[1])) continue;
        const [cell, weight] = [Math.floor(top / CELL) * columns + Math.floor(left / CELL), matches?.has(node) === false ? 1 : 2];
        if (weight === 2) inSight.push(node);
        if (cells[cell] < weight) (weight === 2 ? full : faded).push(node);
        cells[cell] = Math.max(cells[cell], weight);
      }
      const isContext = isReview && kind < KINDS.indexOf("changed");
      return [{ kind, nodes: faded, alpha: 0.15 }, { kind, nodes: full, alpha: isContext ? 0.55 : 1 }];
    });
    for (const { kind, nodes, alpha } of dots) {
      Object.assign(pen, { fillStyle: colour(KINDS[kind]), globalAlpha: alpha });
      if (nodes.length > 10 * MOST_LABELS) nodes.forEach((node) => pen.fillRect(x(node) - 1, y(node) - 1, 2, 2));
      else nodes.forEach((node) => (pen.beginPath(), pen.arc(x(node), y(node), inSight.length > MOST_LABELS ? 2.5 : 4, 0, 7), pen.fill()));
    }
    Object.assign(pen, { globalAlpha: 1, strokeStyle: colour("accent"), lineWidth: 2 });
    if (this.hasPlace(this.selected)) (pen.beginPath(), pen.arc(x(this.selected), y(this.selected), 8, 0, 7), pen.stroke());
    return inSight;
  }

  // A label that would cover an earlier one is left out. So changes and parents come first.
  drawLabels(nodes, colour) {
    const [{ pen }, [x, y], taken] = [this, this.projection(), []];
    Object.assign(pen, { strokeStyle: colour("paper"), lineWidth: 3, lineJoin: "round" });
    for (const node of nodes) {
      const label = labelOf(node).slice(0, 32);
      const [left, top, width] = [x(node) + 11, y(node) + 4, pen.measureText(label).width];
      if (taken.some((it) => Math.abs(it.top - top) < 13 && left < it.left + it.width + 14 && it.left < left + width + 14)) continue;
      taken.push({ left, top, width });
      pen.fillStyle = colour(node === this.selected ? "accent" : (changeOf(node) ?? "ink"));
      pen.strokeText(label, left, top);
      pen.fillText(label, left, top);
    }
    pen.lineWidth = 1;
  }
}
