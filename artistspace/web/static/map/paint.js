// Drawing the artists: a haze of their colours, threads to their nearest, and a mark for each.

import { COLOURS } from "./atlas.js";
import { clamp } from "./camera.js";

const HAZE_CELLS = 200;
const HAZE_REACH = 1.35; // units from the middle of the map to the edge of the haze
const LONGEST_THREAD = 7; // in spacings; longer ones would only cross the map

export function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const read = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    colours: Array.from({ length: COLOURS + 1 }, (_, colour) => read(`mark-${colour}`)),
    ground: read("map"),
    ink: read("ink"),
    accent: read("accent"),
    soft: read("map-label"),
    sans: read("sans"),
    serif: read("serif"),
    haze: Number(read("haze")),
  };
}

export const dotRadius = (atlas, view) => clamp(0.75 * Math.sqrt(atlas.spacing * view.scale), 0.75, 5);

/** A small picture, to be stretched: each cell has the mean colour of the artists around it. */
export function makeHaze(atlas, theme) {
  const cellsAUnit = HAZE_CELLS / (2 * HAZE_REACH);
  const spread = clamp(2.2 * atlas.spacing, 0.028, 0.09) * cellsAUnit;
  const reach = Math.ceil(3 * spread);
  const bell = Array.from({ length: 2 * reach + 1 }, (_, at) =>
    Math.exp(-(((at - reach) / spread) ** 2) / 2),
  );
  const channels = theme.colours.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  let sums = new Float32Array(4 * HAZE_CELLS ** 2);
  for (const { x, y, mark } of atlas.places) {
    const [column, row] = [x, y].map((value) => Math.floor((value + HAZE_REACH) * cellsAUnit));
    [...channels[mark.colour], 1].forEach(
      (value, at) => (sums[4 * (row * HAZE_CELLS + column) + at] += value),
    );
  }
  for (const stride of [4, 4 * HAZE_CELLS]) sums = blurred(sums, bell, stride);
  const crowd = ((1.6 * spread) / (atlas.spacing * cellsAUnit)) ** 2; // about the weight of a full neighbourhood
  const image = new ImageData(HAZE_CELLS, HAZE_CELLS);
  for (let at = 0; at < sums.length; at += 4) {
    for (let channel = 0; channel < 3; channel++)
      image.data[at + channel] = sums[at + channel] / sums[at + 3];
    image.data[at + 3] = 255 * theme.haze * (1 - Math.exp(-sums[at + 3] / crowd));
  }
  const haze = new OffscreenCanvas(HAZE_CELLS, HAZE_CELLS);
  haze.getContext("2d").putImageData(image, 0, 0);
  return haze;
}

function blurred(values, bell, stride) {
  const result = new Float32Array(values.length);
  const before = (stride * (bell.length - 1)) / 2;
  for (let at = 0; at < values.length; at++) {
    if (!values[at]) continue;
    for (let step = 0; step < bell.length; step++)
      result[at - before + step * stride] += values[at] * bell[step];
  }
  return result;
}

/** Stretch a picture that reaches so far from the middle of the map. */
export function paintPicture(pen, view, picture, reach = HAZE_REACH) {
  const half = reach * view.scale;
  pen.drawImage(picture, view.left - half, view.top - half, 2 * half, 2 * half);
}

export function paintThreads(pen, view, atlas, places, theme, strength) {
  const { left, top, scale } = view;
  const longest = (LONGEST_THREAD * atlas.spacing) ** 2;
  pen.lineWidth = 0.7;
  pen.globalAlpha = 0.3 * strength;
  for (const place of places) {
    for (const link of place.links) {
      const other = atlas.places[link];
      if ((other.x - place.x) ** 2 + (other.y - place.y) ** 2 > longest) continue;
      if (pen.strokeStyle !== theme.colours[place.mark.colour])
        pen.strokeStyle = theme.colours[place.mark.colour];
      pen.beginPath();
      pen.moveTo(left + place.x * scale, top + place.y * scale);
      pen.lineTo(left + other.x * scale, top + other.y * scale);
      pen.stroke();
    }
  }
  pen.globalAlpha = 1;
}

/** One by one, because a single path of thousands of circles is slower to fill. */
export function paintMarks(pen, view, places, radius, theme, strength = 1) {
  const { left, top, scale } = view;
  let colour = -1;
  pen.globalAlpha = strength;
  pen.lineWidth = Math.max(0.45 * radius, 0.8);
  for (const { x, y, size, mark, isDiscovered } of places) {
    if (mark.colour !== colour) pen.fillStyle = pen.strokeStyle = theme.colours[(colour = mark.colour)];
    trace(pen, mark.shape, left + x * scale, top + y * scale, radius * size * (isDiscovered ? 0.85 : 1));
    if (isDiscovered) pen.stroke();
    else pen.fill();
  }
  pen.globalAlpha = 1;
}

function trace(pen, shape, x, y, radius) {
  pen.beginPath();
  if (shape === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
  else if (shape === 1) pen.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
  else {
    pen.moveTo(x, y - 1.4 * radius);
    pen.lineTo(x + 1.3 * radius, y + 0.9 * radius);
    pen.lineTo(x - 1.3 * radius, y + 0.9 * radius);
    pen.closePath();
  }
}

export function paintRing(pen, view, place, radius, colour) {
  pen.strokeStyle = colour;
  pen.lineWidth = 1.6;
  trace(pen, 0, view.left + place.x * view.scale, view.top + place.y * view.scale, radius * place.size + 3.5);
  pen.stroke();
}

/** Slightly bowed, so that two in one direction stay apart. `weight` runs from 0 to 1. */
export function paintLines(pen, view, lines, theme) {
  pen.strokeStyle = theme.ink;
  for (const { from, to, weight } of lines) {
    const [x0, y0, x1, y1] = [from, to].flatMap(({ x, y }) => [
      view.left + x * view.scale,
      view.top + y * view.scale,
    ]);
    pen.globalAlpha = 0.2 + 0.45 * weight;
    pen.lineWidth = 0.8 + 1.2 * weight;
    pen.beginPath();
    pen.moveTo(x0, y0);
    pen.quadraticCurveTo((x0 + x1) / 2 + (y1 - y0) / 9, (y0 + y1) / 2 - (x1 - x0) / 9, x1, y1);
    pen.stroke();
  }
  pen.globalAlpha = 1;
}
