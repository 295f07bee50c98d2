// What a page brings out on the map.

import { middleOf } from "./atlas.js";
import { Crowd } from "./crowd.js";

/**
 * All by id: `chosen` and `ringed` get a ring, `marked` stay bright, and the view moves to hold a `share` of
 * them. A `guest` is the name of somebody who is not on the map, to be drawn among the marked.
 */
export function sceneOf(atlas, { chosen = [], marked = [], ringed = [], lines = [], share = 1, guest }) {
  const find = (ids) => ids.map((id) => atlas.byId.get(id)).filter(Boolean);
  const scene = { share, chosen: find(chosen), marked: find(marked), ringed: find(ringed), lines: [] };
  for (const [from, to, weight] of lines) {
    const ends = find([from, to]);
    if (ends.length === 2) scene.lines.push({ from: ends[0], to: ends[1], weight });
  }
  if (guest && scene.marked.length) {
    const from = (scene.guest = among(scene.marked, guest));
    scene.chosen.push(from);
    scene.marked.forEach((to, rank) => scene.lines.push({ from, to, weight: 1 - rank / marked.length }));
  }
  scene.lit = new Set([...scene.chosen, ...scene.marked, ...scene.ringed]);
  scene.crowd = new Crowd([...scene.lit]);
  return scene;
}

/** A guest stands amid three neighbours near the median of its first five. A mean could fall in a gap. */
function among(nearest, name) {
  const { x, y } = middleOf(nearest.slice(0, 5));
  const distance = (place) => Math.hypot(place.x - x, place.y - y);
  const close = nearest.toSorted((a, b) => distance(a) - distance(b)).slice(0, 3);
  const mean = (axis) => close.reduce((sum, place) => sum + place[axis], 0) / close.length;
  const { mark } = nearest[0];
  return { artist: name, x: mean("x"), y: mean("y"), size: 1.3, prominence: 1, mark, links: [] };
}

/** The chosen, and the `share` of the marked that lie nearest them, so that one stray does not set the view. */
export function core({ chosen, marked: bright, ringed, share }) {
  const marked = [...bright, ...ringed];
  const { x, y } = chosen[0] ?? middleOf(marked);
  const distance = (place) => Math.hypot(place.x - x, place.y - y);
  const near = marked.toSorted((a, b) => distance(a) - distance(b));
  return [...chosen, ...near.slice(0, Math.ceil(share * near.length))];
}
