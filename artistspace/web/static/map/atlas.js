// The server's map, made ready for drawing: look-ups, an order of prominence, and a mark for each artist.

import { fullName, lexicon } from "../lexicon.js";
import { Crowd } from "./crowd.js";

export const COLOURS = 8; // as many as people who are colour-blind can tell apart
const SHAPES = 3;
const UNMARKED = { colour: COLOURS, shape: 0 };

export const areaName = (area, terms = 2) => area.terms.slice(0, terms).join(" · ") || "unnamed";

/** Areas are numbered anew on each map, so an address holds an area's name and its best-known member. */
export const areaQuery = (area) => ({ [area.level]: areaName(area, 1), with: area.members[0].id });

export class Atlas {
  constructor({ places, regions, districts, kept }) {
    Object.assign(this, { places, regions, districts, kept });
    this.byId = new Map(places.map((place) => [place.id, place]));
    this.crowd = new Crowd(places);
    this.ranked = this.crowd.places;
    this.spacing = 0.8 / Math.sqrt(places.length); // about the distance between two adjacent artists
    for (const place of places) place.genres = place.genre ? place.genre.split("; ") : [];
    this.genres = genresOf(places);
    this.regionMarks = spreadColours(regions).map((colour) => ({ colour, shape: 0 }));
    this.hasGenres =
      places.filter((place) => place.genre).length >= places.length / 2 && this.genres.size > 1;
    const sizeOf = (place) => 0.7 + 1.5 * place.prominence ** 0.6;
    const usualSize = sizeOf(this.ranked[places.length >> 1]);
    for (const place of places) place.size = sizeOf(place) / usualSize;
    for (const [level, areas] of Object.entries({ region: regions, district: districts })) {
      for (const area of areas) Object.assign(area, { level, members: [] });
      for (const place of this.ranked) areas[place[level]].members.push(place);
    }
    for (const place of places) place.isDiscovered = lexicon.discovered.has(place.id);
    this.colourBy("genre");
  }

  nameOf(place) {
    return fullName(place.artist, place.id);
  }

  /** The area that `areaQuery` meant, perhaps on an earlier map: one of that name, best with that member. */
  findArea(level, name, memberId) {
    const areas = level === "region" ? this.regions : this.districts;
    const isNamed = (area, terms) => area && areaName(area, terms).split(" · ").includes(name);
    const withMember = areas[this.byId.get(memberId)?.[level]];
    return isNamed(withMember, 3) ? withMember : areas.find((area) => isNamed(area, 1));
  }

  colourBy(wanted) {
    this.colouring = this.hasGenres ? wanted : "region";
    for (const place of this.places) {
      place.mark =
        this.colouring === "genre"
          ? (this.genres.get(place.genres[0]) ?? UNMARKED)
          : this.regionMarks[place.region];
    }
  }
}

const knownGenres = new Map();

/** A genre keeps the mark that it first had, so that a change of model changes no colour. */
function genresOf(places) {
  const members = new Map();
  for (const place of places) {
    for (const genre of place.genres) (members.get(genre) ?? members.set(genre, []).get(genre)).push(place);
  }
  const names = [...members.keys()].sort(
    (a, b) => members.get(b).length - members.get(a).length || a.localeCompare(b),
  );
  const key = JSON.stringify(names);
  if (!knownGenres.has(key)) {
    const colours = spreadColours(
      names.slice(0, COLOURS * SHAPES).map((name) => middleOf(members.get(name))),
    );
    knownGenres.set(
      key,
      colours.map((colour, rank) => ({ colour, shape: Math.floor(rank / COLOURS) })),
    );
  }
  const marks = knownGenres.get(key);
  return new Map(
    names.map((name, rank) => [name, { artists: members.get(name).length, ...(marks[rank] ?? UNMARKED) }]),
  );
}

export function middleOf(places) {
  const median = (axis) => Float64Array.from(places, (place) => place[axis]).sort()[places.length >> 1];
  return { x: median("x"), y: median("y"), artists: places.length };
}

/** Each round of groups uses each colour once. A group takes the one whose other users are small and far. */
function spreadColours(groups) {
  const users = Array.from({ length: COLOURS }, () => []);
  return groups.map((group, rank) => {
    const clash = (other) =>
      Math.sqrt(other.artists) / (0.01 + (other.x - group.x) ** 2 + (other.y - group.y) ** 2);
    const clashes = users.map((used) =>
      used.length > rank / COLOURS ? Infinity : Math.max(0, ...used.map(clash)),
    );
    const colour = clashes.indexOf(Math.min(...clashes));
    users[colour].push(group);
    return colour;
  });
}
