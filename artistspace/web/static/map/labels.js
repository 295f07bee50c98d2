// Names on the map, set in order of importance. None covers an earlier name, or a mark that matters: one
// that the page brings out, has a name, or is prominent. Lesser marks under a name are not drawn.

import { areaName } from "./atlas.js";
import { clamp } from "./camera.js";
import { Cover } from "./cover.js";

export const FEW = 60; // so many marked artists all get a name, if there is room
const SPARSE = 150; // with so few artists in view, no name may cover any mark
const PIXELS_A_PROMINENT_MARK = 9000;
const FIRST_NAMES = 8; // of many, so many are named even where it is crowded
const BUTTONS = { width: 52, height: 130 };
const MOST_TRIED = 900;
const LONGEST_NAME = 32;
const DISTRICTS_FROM = 2.2; // zoom
const LEADER_LENGTHS = [12, 24, 38, 54, 72, 92, 116];
const SIDES = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [0.7, -0.7],
  [-0.7, -0.7],
  [0.7, 0.7],
  [-0.7, 0.7],
];
const AREA_SHIFTS = [0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2, -3, 3].flatMap((down) =>
  [0, -0.25, 0.25].map((right) => [right, down]),
);
const widths = new Map();

function shortened(name) {
  const characters = Array.from(name);
  return characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

function widthOf(pen, font, text) {
  const key = `${font} ${text}`;
  if (!widths.has(key)) {
    pen.font = font;
    widths.set(key, pen.measureText(text).width);
  }
  return widths.get(key);
}

/** Boxes on each side of a point, nearest first. */
const around = ([x, y], gaps, width, height) =>
  gaps.flatMap((gap) =>
    SIDES.map(([right, down]) => ({
      x: x + right * gap + ((Math.sign(right) - 1) * width) / 2,
      y: y + down * gap + ((Math.sign(down) - 1) * height) / 2,
      width,
      height,
    })),
  );

/**
 * `scene` has the `chosen` and `marked` places. `visible` are the most prominent in view, in order, and `lit`
 * those of the scene. Returns the labels, each a box with a `place` or an `area`, and a test of whether a
 * place lies under none.
 */
export function placeLabels(pen, view, atlas, scene, { visible, lit }, radius, theme) {
  const labels = [];
  const [names, litMarks, kept, anyMark] = [0, 1, 2, 3].map(() => new Cover(view.width, view.height));
  const pixelOf = ({ x, y }) => [view.left + x * view.scale, view.top + y * view.scale];
  const isInView = ([x, y]) => x > 0 && y > 0 && x < view.width && y < view.height;
  const isSparse = visible.length <= SPARSE;
  const apart = atlas.spacing * view.scale;

  function boxOf(place) {
    const half = radius * place.size;
    return {
      x: view.left + place.x * view.scale - half,
      y: view.top + place.y * view.scale - half,
      width: 2 * half,
      height: 2 * half,
    };
  }

  /** Takes the first box that is clear of `marks`, and `room` pixels from other names. */
  function add(label, boxes, marks, room) {
    for (const box of boxes) {
      if (
        box.x < 2 ||
        box.y < 2 ||
        box.x + box.width > view.width - 2 ||
        box.y + box.height > view.height - 2
      )
        continue;
      if (marks.touches(box) || names.touches(box, room)) continue;
      names.add(box);
      return labels.push({ ...label, ...box });
    }
  }

  /** With `leaders`, a name with no room beside its mark stands further off, with a line to it. */
  function addArtist(place, size, weight, colour, room, leaders = 0) {
    if (!scene.lit.has(place) && names.touches(boxOf(place), leaders ? 0 : Math.max(room - 8, 0))) return;
    const [x, y] = pixelOf(place);
    const beyond = y < 0 ? " ↑" : y > view.height ? " ↓" : x < 0 ? " ←" : x > view.width ? " →" : "";
    const label = {
      place,
      text: shortened(atlas.nameOf(place)) + beyond,
      font: `${weight} ${size}px ${theme.sans}`,
      colour,
    };
    const [width, height] = [widthOf(pen, label.font, label.text), size * 1.2];
    const gap = radius * place.size + (scene.chosen.includes(place) ? 8 : 4);
    const right = view.width - (y > view.height - BUTTONS.height ? BUTTONS.width : 0);
    const from = beyond ? [clamp(x, 0, right), clamp(y, 0, view.height)] : [x, y];
    const tryAt = (gaps, marks, leader) =>
      add({ ...label, leader }, around(from, gaps, width, height), marks, room);
    const isBeside = !beyond && (tryAt([gap], anyMark) || tryAt([gap], kept));
    const further = LEADER_LENGTHS.slice(0, leaders).map((length) => gap + length);
    const mustBeNamed = leaders === LEADER_LENGTHS.length;
    if (
      isBeside ||
      tryAt(further, kept, [x, y]) ||
      (mustBeNamed && tryAt([gap, ...further], litMarks, [x, y]))
    )
      kept.add(boxOf(place));
  }

  function addArea(area) {
    const [x, y] = pixelOf(area);
    if (!area.terms.length || !isInView([x, y])) return;
    const size = Math.round(
      clamp(11 + (Math.sqrt(area.artists) * apart) / 14, 13, view.width < 600 ? 15 : 21),
    );
    const text = shortened(areaName(area, 1));
    const label = { area, text, font: `italic 600 ${size}px ${theme.serif}`, colour: theme.ink };
    const [width, height] = [widthOf(pen, label.font, text), size * 1.2];
    const boxAt = ([right, down]) => ({
      x: x + (right - 0.5) * width,
      y: y + (down - 0.5) * height,
      width,
      height,
    });
    const wouldHideIt = area.artists * apart ** 2 < 3 * width * height;
    (wouldHideIt && add(label, AREA_SHIFTS.map(boxAt), anyMark, 5)) ||
      add(label, AREA_SHIFTS.map(boxAt), kept, 5);
  }

  function addAreas() {
    if (scene.lit.size) return;
    if (view.zoom < DISTRICTS_FROM) atlas.regions.forEach(addArea);
    else if (!isSparse) atlas.districts.forEach(addArea);
  }

  const tried = visible.slice(0, MOST_TRIED);
  const prominent = isSparse ? visible : tried.slice(0, (view.width * view.height) / PIXELS_A_PROMINENT_MARK);
  for (const cover of [litMarks, kept, anyMark])
    cover.add({ x: view.width - BUTTONS.width, y: view.height - BUTTONS.height, ...BUTTONS });
  for (const place of lit) litMarks.add(boxOf(place));
  for (const place of [...prominent, ...lit]) kept.add(boxOf(place));
  for (const place of new Set([...visible.slice(0, 4 * MOST_TRIED), ...lit])) anyMark.add(boxOf(place));

  // While the chosen artist is in view, a neighbour beyond the edge is named at the edge.
  const chosen = scene.chosen.filter((place) => isInView(pixelOf(place)));
  const isFew = scene.marked.length <= FEW;
  const marked = isFew ? scene.marked.filter((place) => chosen.length || lit.includes(place)) : lit;
  for (const place of chosen) addArtist(place, 15, 700, theme.ink, 2, LEADER_LENGTHS.length);
  for (const place of new Set([
    ...scene.ringed.filter((place) => lit.includes(place)),
    ...marked.slice(0, MOST_TRIED),
  ])) {
    if (scene.chosen.includes(place)) continue;
    const isRinged = scene.ringed.includes(place);
    const isFirst = isFew || isRinged || labels.length < FIRST_NAMES;
    const leaders = isFirst ? LEADER_LENGTHS.length : labels.length < 4 * FIRST_NAMES ? 3 : 0;
    addArtist(place, 12.5, 600, isRinged ? theme.accent : theme.ink, isFirst ? 4 : 10, leaders);
  }
  if (!isSparse) addAreas();
  const room = clamp(60 - 1.5 * apart, 6, 50) + (scene.lit.size ? 8 : 0);
  const isTiny = view.width < 600 && view.zoom < 1.5 && visible.length > 500; // the regions fill it
  for (const [rank, place] of isTiny ? [] : tried.entries()) {
    const isFirst = rank < FIRST_NAMES && !scene.lit.size;
    if (!scene.lit.has(place)) addArtist(place, 11.5, 450, theme.soft, isFirst ? 6 : room, isFirst ? 3 : 0);
  }
  if (isSparse) addAreas();
  return [labels, (place) => !names.touches(boxOf(place))];
}

export function paintLabels(pen, labels, theme) {
  Object.assign(pen, { strokeStyle: theme.soft, lineWidth: 0.8 });
  pen.setLineDash([1.5, 2]);
  for (const { leader, x, y, width, height } of labels.filter((label) => label.leader)) {
    pen.beginPath();
    pen.moveTo(...leader);
    pen.lineTo(clamp(leader[0], x, x + width), clamp(leader[1], y, y + height));
    pen.stroke();
  }
  pen.setLineDash([]);
  Object.assign(pen, {
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: 3.5,
    strokeStyle: `${theme.ground}d0`,
  });
  let font = "";
  for (const label of labels) {
    if (label.font !== font) pen.font = font = label.font;
    pen.fillStyle = label.colour;
    pen.strokeText(label.text, label.x, label.y + label.height / 2);
    pen.fillText(label.text, label.x, label.y + label.height / 2);
  }
}
