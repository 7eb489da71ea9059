// The glyphs are made-up constellations. Each is the one, of many drawn by chance, that looks least
// like any before it.
import {clamp, constants, seeded, writePicture} from './common.mjs';

const CELL = 32;
const GRID = [5.5, 12.5, 19.5, 26.5]; // where a star may be
const CANDIDATES = 60;
const random = seeded(38);

const pick = list => list[Math.floor(random() * list.length)];
const between = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function toLine(point, [a, b]) {
    const along = ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / between(a, b) ** 2;
    const part = clamp(along);
    return between(point, {x: a.x + part * (b.x - a.x), y: a.y + part * (b.y - a.y)});
}

function cross([a, b], [c, d]) {
    const side = (p, q, r) => (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
    return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

/** Fills its cell, and has no line that crosses another or grazes a star. */
function isLegible({stars, lines}) {
    const spans = axis => GRID.filter(at => stars.some(star => star[axis] === at));
    const fills = axis => spans(axis)[0] === GRID[0] && spans(axis).at(-1) === GRID.at(-1);
    const grazed = line => stars.some(star => !line.includes(star) && toLine(star, line) < 6);
    return fills('x') && fills('y') && stars.every(a => stars.every(b => a === b || between(a, b) > 9))
        && lines.every(a => !grazed(a) && lines.every(b => !cross(a, b)));
}

function constellation() {
    for (;;) {
        const stars = Array.from({length: pick([4, 5, 5, 6])},
                                 () => ({x: pick(GRID), y: pick(GRID), radius: 2.4}));
        const lines = stars.slice(1).map((star, i) => [star, stars[pick([i, i, Math.max(0, i - 1)])]]);
        if (random() < 0.35) lines.push([stars[0], stars[pick([2, 3])]]);
        Object.assign(stars.at(-1), {radius: 4, hollow: random() < 0.6});
        if (isLegible({stars, lines})) return {stars, lines};
    }
}

function coverage({stars, lines}, point) {
    const outside = Math.min(...lines.map(line => toLine(point, line) - 1),
                             ...stars.map(star => between(point, star) - star.radius));
    const inHole = stars.filter(star => star.hollow).map(star => 2.1 - between(point, star));
    return clamp(0.5 - Math.max(outside, ...inHole));
}

const draw = figure => Array.from(
    {length: CELL * CELL}, (_, i) => coverage(figure, {x: i % CELL + 0.5, y: Math.floor(i / CELL) + 0.5}));

const unlikeness = (a, b) => a.reduce((sum, value, i) => sum + (value - b[i]) ** 2, 0)
    / a.reduce((sum, value, i) => sum + value + b[i], 0);

export function writeGlyphs() {
    const cells = [];
    while (cells.length < constants.ALPHABET.length) {
        const candidates = Array.from({length: CANDIDATES}, () => draw(constellation()));
        const scores = candidates.map(one => Math.min(...cells.map(other => unlikeness(one, other))));
        cells.push(candidates[scores.indexOf(Math.max(...scores))]);
    }
    writePicture('glyphs', CELL * cells.length, CELL, (x, y) => {
        const cell = cells[Math.floor(x / CELL)];
        return [1, 1, 1, cell[Math.floor(y) * CELL + Math.floor(x) % CELL]];
    });
}
