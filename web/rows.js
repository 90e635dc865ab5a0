// A list of any length, of which only the rows in sight exist.

const SPARE_ROWS = 10;

/** @template Item */
class Rows {
  /** @type {Item[]} */
  items = [];
  #sheet = element("div.rows", {});

  /** @param {HTMLElement} frame @param {number} height of a row @param {(item: Item) => HTMLElement} draw */
  constructor(frame, height, draw) {
    this.frame = frame;
    this.height = height;
    this.draw = draw;
    frame.append(this.#sheet);
    frame.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(frame);
  }

  /** @param {Item[]} items */
  replace(items) {
    this.items = items;
    this.#sheet.style.height = `${items.length * this.height}px`;
  }

  /** @param {Item[]} items */
  show(items) {
    this.replace(items);
    this.frame.scrollTop = 0;
    this.redraw();
  }

  /** @param {number} index */
  reveal(index) {
    const { frame, height } = this;
    const lowest = (index + 1) * height - frame.clientHeight;
    if (index >= 0) frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), index * height);
    this.redraw();
  }

  redraw() {
    const { frame, height } = this;
    const first = Math.max(Math.floor(frame.scrollTop / height) - SPARE_ROWS, 0);
    const end = Math.ceil((frame.scrollTop + frame.clientHeight) / height) + SPARE_ROWS;
    const rows = this.items.slice(first, end).map((item, nth) => {
      const row = this.draw(item);
      Object.assign(row.style, { top: `${(first + nth) * height}px`, height: `${height}px` });
      return row;
    });
    this.#sheet.replaceChildren(...rows);
  }
}
