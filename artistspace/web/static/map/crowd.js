// Places, the most prominent first, that can be searched by position many times a second.

const MARGIN = 12; // pixels

export class Crowd {
  #xs;
  #ys;

  constructor(places) {
    this.places = places.toSorted((a, b) => b.prominence - a.prominence);
    [this.#xs, this.#ys] = ["x", "y"].map((axis) => Float64Array.from(this.places, (place) => place[axis]));
  }

  /** The first `most` that are in view, or within `box` of it. */
  inView({ left, top, scale, ...size }, most = Infinity, box = { x: 0, y: 0, ...size }) {
    const [x0, x1] = [box.x - MARGIN, box.x + box.width + MARGIN].map((x) => (x - left) / scale);
    const [y0, y1] = [box.y - MARGIN, box.y + box.height + MARGIN].map((y) => (y - top) / scale);
    const [xs, ys, found] = [this.#xs, this.#ys, []];
    for (let at = 0; at < xs.length && found.length < most; at++)
      if (xs[at] > x0 && xs[at] < x1 && ys[at] > y0 && ys[at] < y1) found.push(this.places[at]);
    return found;
  }
}
