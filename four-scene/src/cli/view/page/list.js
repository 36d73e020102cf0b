// A list of any length that has elements only for the rows in sight.

const ROW_HEIGHT = 24;
// Browsers do not lay out taller elements, so a longer list scrolls by more than a pixel for each.
const TALLEST = 8_000_000;

class List {
  items = [];
  active = -1;

  // `draw` gives an item's row, and `choose` is called with the item that is clicked or moved to.
  constructor(element, draw, choose) {
    Object.assign(this, { element, draw, choose, spacer: make("div") });
    element.append(this.spacer);
    element.addEventListener("scroll", () => this.render());
    element.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.render()).observe(element);
  }

  show(items, active = -1) {
    Object.assign(this, { items, active });
    this.spacer.style.height = `${Math.min(items.length * ROW_HEIGHT, TALLEST)}px`;
    this.render();
  }

  get stretch() {
    const [height, room] = [this.items.length * ROW_HEIGHT, this.element.clientHeight];
    return height > TALLEST ? (height - room) / (TALLEST - room) : 1;
  }

  activate(index) {
    this.active = index;
    const [top, room] = [index * ROW_HEIGHT, this.element.clientHeight];
    const shown = Math.min(top, Math.max(this.element.scrollTop * this.stretch, top + ROW_HEIGHT - room));
    if (index >= 0) this.element.scrollTop = shown / this.stretch;
    this.render();
  }

  moveTo(index) {
    if (this.items.length === 0) return;
    this.activate(Math.max(0, Math.min(index, this.items.length - 1)));
    this.choose(this.items[this.active]);
  }

  onKey(event) {
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity, Enter: 0 };
    if (!(event.key in steps)) return;
    event.preventDefault();
    this.moveTo(this.active + steps[event.key]);
  }

  render() {
    const { element, items } = this;
    const [scrolled, rows] = [element.scrollTop * this.stretch, []];
    const end = Math.min(items.length, (scrolled + element.clientHeight) / ROW_HEIGHT + 1);
    element.removeAttribute("aria-activedescendant");
    for (let index = Math.floor(scrolled / ROW_HEIGHT); index < end; index++) {
      const row = this.draw(items[index]);
      row.id = `${element.id}-${index}`;
      row.role = element.role === "tree" ? "treeitem" : "option";
      row.ariaSelected = index === this.active;
      row.style.top = `${index * ROW_HEIGHT - scrolled + element.scrollTop}px`;
      row.addEventListener("click", () => this.moveTo(index));
      if (index === this.active) element.setAttribute("aria-activedescendant", row.id);
      rows.push(row);
    }
    this.spacer.replaceChildren(...rows);
  }
}
