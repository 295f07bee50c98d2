// The map: it stays in place from page to page, and each page tells it what to bring out.

import { stored } from "../api.js";
import { fill, h } from "../dom.js";
import { Atlas, areaName, areaQuery } from "./atlas.js";
import { Camera, clamp, ease, prefersStillness } from "./camera.js";
import { listen } from "./gestures.js";
import { FEW, paintLabels, placeLabels } from "./labels.js";
import * as paint from "./paint.js";
import { inTheMiddle, pick } from "./picking.js";
import { core, sceneOf } from "./scene.js";

const MOST_DRAWN = 4000; // with more artists in view, one picture stands in for their marks
const PICTURE_PIXELS = 2200;
const PICTURE_REACH = 1.02;
const MORPH_MS = 900;
const REST_MS = 150;
const DIMMED = 0.42;

export class ArtistMap {
  camera = new Camera();
  atlas = null;
  labels = [];
  /** Settles with the atlas of the model in use. */
  loaded = null;
  #key = null;
  #colouring = stored("sessionStorage", "colouring");
  #drawn = null;
  #isAiming = false;
  #wanted = null;
  #scene = null;
  #keptView = null;
  #pointed = null;
  #morph = null;
  #theme = paint.readTheme();
  #haze = null;
  #picture = null;
  #frame = 0;
  #resting = 0;

  constructor(element, { onOpen, onRest }) {
    Object.assign(this, { element, onOpen, onRest });
    [this.canvas, this.tip, this.wait] = ["canvas", ".tip", ".wait"].map((part) =>
      element.querySelector(part),
    );
    this.pen = this.canvas.getContext("2d", { alpha: false });
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#recolour());
    for (const button of element.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => this.#zoom(Number(button.dataset.zoom)));
    }
    listen(this.canvas, this.camera, {
      move: () => this.#moved(),
      zoom: (factor, point) => this.#zoom(factor, point),
      hover: (point) => (point && (this.#isAiming = false), this.#hover(point && this.#pick(point))),
      aim: (isByKey) => this.#aim(isByKey),
      pick: (point, isFinger) => this.#pick(point, isFinger),
      open: (target) => this.#open(target),
    });
  }

  /** Begin a page. The atlas is fetched only if `key` is new. A `view` from the address outranks the page's. */
  open(key, fetchAtlas, view) {
    clearTimeout(this.#resting);
    this.#resting = 0;
    this.#keptView = Camera.parse(view);
    this.#wanted = null;
    this.#hover(null);
    if (key === this.#key) return;
    this.#key = key;
    this.element.ariaBusy = "true";
    fill(this.wait, "Drawing the map…").hidden = false;
    const loaded = (this.loaded = fetchAtlas().then((data) => new Atlas(data)));
    loaded.then(
      (atlas) => loaded === this.loaded && this.#take(atlas),
      (error) => loaded === this.loaded && this.#fail(error),
    );
  }

  /** What the server is busy with. */
  tell(activity) {
    if (this.element.ariaBusy && activity) fill(this.wait, `${activity}…`);
  }

  /** `wanted` is as `sceneOf` takes it. */
  show(wanted = {}) {
    this.#wanted = wanted;
    if (this.atlas && !this.element.ariaBusy) this.#stage(true);
  }

  point(id) {
    this.#pointed = this.atlas?.byId.get(id) ?? null;
    this.#redraw();
  }

  colourBy(colouring) {
    this.#colouring.set(colouring);
    this.#recolour();
  }

  #take(atlas) {
    const old = this.atlas;
    this.atlas = atlas;
    this.element.ariaBusy = null;
    this.wait.hidden = true;
    this.#pointed = null;
    this.camera.survey(atlas);
    const glides = old && atlas.places.length <= MOST_DRAWN && !prefersStillness();
    this.#morph = glides ? { old, start: performance.now() } : null;
    this.#recolour();
    this.#stage(Boolean(old));
  }

  #fail(error) {
    this.#key = this.atlas = this.#drawn = this.element.ariaBusy = null;
    this.labels = [];
    fill(this.wait, error.message);
    this.#redraw();
  }

  #stage(flies) {
    const scene = (this.#scene = sceneOf(this.atlas, this.#wanted ?? {}));
    const view = this.#keptView ?? this.camera.framing(scene.lit.size ? core(scene) : null);
    if (flies) this.camera.fly(view);
    else this.camera.jump(view);
    this.#redraw();
  }

  #recolour() {
    this.#theme = paint.readTheme();
    this.atlas?.colourBy(this.#colouring.get() ?? "genre");
    this.#haze = this.atlas && paint.makeHaze(this.atlas, this.#theme);
    this.#picture = null;
    this.#redraw();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width || !height) return;
    this.ratio = Math.min(devicePixelRatio, 2);
    Object.assign(this.canvas, {
      width: Math.round(width * this.ratio),
      height: Math.round(height * this.ratio),
    });
    this.camera.resize(width, height);
    this.#picture = null;
    this.#draw(performance.now());
  }

  /** A zoom during a flight goes on from where that would end. */
  #zoom(factor, point) {
    const { camera } = this;
    camera.fly(factor ? camera.zoomed(factor, point?.x, point?.y, camera.flight?.to) : camera.framing(), 250);
    this.#moved();
  }

  #moved() {
    if (!this.#isAiming) this.#hover(null);
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.#rest(), REST_MS);
    this.#redraw();
  }

  #rest() {
    if (this.camera.flight) return void (this.#resting = setTimeout(() => this.#rest(), REST_MS));
    this.#resting = 0;
    this.#keptView = Camera.parse(String(this.camera));
    this.onRest(String(this.camera));
    this.#redraw();
  }

  /** What is at a point. With no point, what the keyboard aims at. */
  #pick(point, isFinger) {
    if (!point) this.#draw(performance.now()); // keys may be ahead of the frames
    if (!this.#drawn) return null;
    return point ? pick(point, isFinger, this.#drawn) : inTheMiddle(this.#drawn);
  }

  #open(target) {
    if (target?.area) this.onOpen(areaQuery(target.area));
    else if (target?.place.id) this.onOpen({ id: target.place.id });
  }

  #aim(isByKey) {
    this.#isAiming = isByKey;
    this.#hover(null);
    this.#redraw();
  }

  #hover(target) {
    const place = target?.place?.id ? target.place : null;
    this.canvas.classList.toggle("pointing", Boolean(target));
    this.tip.hidden = !place;
    if (place === this.#pointed && !place) return;
    if (place) {
      const { left, top, scale, width } = this.camera.view;
      const about = [place.genre, areaName(this.atlas.districts[place.district])];
      if (place.isDiscovered) about.push("discovered");
      const lines = about.filter(Boolean).map((line) => h("small", line));
      const tip = h("div", h("strong", h("bdi", this.atlas.nameOf(place))), lines);
      if (tip.textContent !== this.tip.textContent) fill(this.tip, tip); // or it would be read out again
      const [x, y] = [left + place.x * scale, top + place.y * scale];
      const tipLeft = clamp(x - this.tip.offsetWidth / 2, 4, width - this.tip.offsetWidth - 4);
      const tipTop = y > this.tip.offsetHeight + 20 ? y - this.tip.offsetHeight - 14 : y + 16;
      this.tip.style.translate = `${tipLeft}px ${tipTop}px`;
    }
    if (place !== this.#pointed) this.point(place?.id);
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame((now) => {
      this.#frame = 0;
      this.#draw(now);
    });
  }

  #draw(now) {
    const { pen, camera, atlas } = this;
    camera.advance(now);
    pen.setTransform(this.ratio ?? 1, 0, 0, this.ratio ?? 1, 0, 0);
    pen.fillStyle = this.#theme.ground;
    pen.fillRect(0, 0, camera.width, camera.height);
    if (!atlas) return;
    if (this.#morph && now < this.#morph.start + MORPH_MS) this.#drawMorph(camera.view, now);
    else {
      this.#morph = null;
      this.#drawScene(camera.view);
    }
    if (camera.flight || this.#morph) this.#redraw();
  }

  /** Each artist glides from where the last model had it. */
  #drawMorph(view, now) {
    const t = ease(clamp((now - this.#morph.start) / MORPH_MS, 0, 1));
    const gliding = this.atlas.places.map(({ id, x, y, size, mark }) => {
      const from = this.#morph.old.byId.get(id) ?? { x, y };
      return { x: from.x + (x - from.x) * t, y: from.y + (y - from.y) * t, size, mark };
    });
    [this.labels, this.#drawn] = [[], null];
    paint.paintMarks(this.pen, view, gliding, paint.dotRadius(this.atlas, view), this.#theme);
  }

  #drawScene(view) {
    const [{ pen, atlas }, theme, scene] = [this, this.#theme, this.#scene];
    const visible = atlas.crowd.inView(view, MOST_DRAWN + 1);
    const lit = scene.crowd.inView(view, MOST_DRAWN);
    const radius = paint.dotRadius(atlas, view);
    const litRadius = Math.max(radius, scene.lit.size > FEW ? 1.8 : scene.lit.size ? 3.2 : 0);
    const [labels, isClear] = placeLabels(pen, view, atlas, scene, { visible, lit }, litRadius, theme);
    const marks = visible.filter(isClear);
    const marksIn = (box) =>
      [scene.crowd, atlas.crowd].flatMap((crowd) => crowd.inView(view, Infinity, box)).filter(isClear);
    this.labels = labels;
    this.#drawn = { view, labels, marksIn, radius, lit: scene.lit };
    if (this.#isAiming) this.#hover(inTheMiddle(this.#drawn));
    const strength = scene.lit.size ? DIMMED : 0.92;
    const isCrowded = visible.length > MOST_DRAWN;
    pen.globalAlpha = (scene.lit.size ? 0.5 : 1) * clamp(1.2 - (atlas.spacing * view.scale) / 60, 0.35, 1);
    paint.paintPicture(pen, view, this.#haze);
    if (isCrowded) {
      pen.globalAlpha = strength;
      paint.paintPicture(pen, view, (this.#picture ??= this.#makePicture()), PICTURE_REACH);
    } else {
      paint.paintThreads(pen, view, atlas, marks, theme, strength);
      paint.paintMarks(pen, view, marks, radius, theme, strength);
    }
    paint.paintLines(pen, view, scene.lines, theme);
    paint.paintMarks(pen, view, lit, litRadius, theme);
    for (const place of scene.chosen) paint.paintRing(pen, view, place, litRadius, theme.ink);
    for (const place of scene.ringed) paint.paintRing(pen, view, place, litRadius, theme.accent);
    paintLabels(pen, this.labels, theme);
    if (this.#pointed) {
      paint.paintMarks(pen, view, [this.#pointed], litRadius, theme);
      paint.paintRing(pen, view, this.#pointed, litRadius, theme.ink);
    }
  }

  #makePicture() {
    const picture = new OffscreenCanvas(PICTURE_PIXELS, PICTURE_PIXELS);
    const middle = PICTURE_PIXELS / 2;
    const view = { left: middle, top: middle, scale: middle / PICTURE_REACH };
    const radius = 0.48 * this.atlas.spacing * view.scale;
    paint.paintMarks(picture.getContext("2d"), view, this.atlas.places, radius, this.#theme);
    return picture.transferToImageBitmap();
  }
}
