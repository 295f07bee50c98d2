// What a pointer means. No mark that is drawn lies under a name, so at most one thing is right under it.

const MOUSE_REACH = 12; // pixels
const FINGER_REACH = 22;
const SMALLEST_FINGER_TARGET = 4.5; // a mark's radius; a finger lands on a smaller one by chance

const around = (x, y, reach) => ({ x: x - reach, y: y - reach, width: 2 * reach, height: 2 * reach });

function nearest(targets, distanceTo, reach) {
  let [found, least] = [null, reach];
  for (const target of targets) {
    const distance = distanceTo(target);
    if (distance < least) [found, least] = [target, distance];
  }
  return found;
}

/** `drawn` is the last frame: its `view`, `labels`, the `marksIn` a box, their `radius`, and which are `lit`. */
export function pick({ x, y }, isFinger, { view, labels, marksIn, radius, lit }) {
  const marks = marksIn(around(x, y, 2 * FINGER_REACH));
  const toMark = (place) =>
    Math.hypot(view.left + place.x * view.scale - x, view.top + place.y * view.scale - y) -
    radius * place.size;
  const toBox = (box) =>
    Math.hypot(Math.max(box.x - x, 0, x - box.x - box.width), Math.max(box.y - y, 0, y - box.y - box.height));
  const distanceTo = (target) => (target.width ? toBox(target) : toMark(target));
  const reach = isFinger ? FINGER_REACH : MOUSE_REACH;
  const named = new Set(labels.map((label) => label.place));
  const known = [...labels, ...marks.filter((place) => named.has(place) || lit.has(place))];
  const closest = nearest([...labels, ...marks], distanceTo, reach);
  const isSure = !isFinger || (closest && distanceTo(closest) <= 0 && radius >= SMALLEST_FINGER_TARGET);
  const found = isSure ? closest : (nearest(known, distanceTo, reach) ?? closest);
  return found && (found.width ? found : { place: found });
}

/** The artist that Enter opens. */
export function inTheMiddle({ view, marksIn }) {
  const close = marksIn(around(view.width / 2, view.height / 2, MOUSE_REACH));
  const marks = close.length ? close : marksIn();
  const [x, y] = [(view.width / 2 - view.left) / view.scale, (view.height / 2 - view.top) / view.scale];
  const place = nearest(marks, (place) => Math.hypot(place.x - x, place.y - y), Infinity);
  return place && { place };
}
