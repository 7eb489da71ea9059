// The simple gate that the stock client shows. A tile's top is the outside of the frame.
import {clamp, seeded, writePicture} from './common.mjs';

const TILE = 32;
const STEEL = [0.44, 0.48, 0.55];
const TRACK = [0.2, 0.23, 0.29];
const SILVER = [0.74, 0.8, 0.88];
const BLUE = [0.35, 0.75, 1];
const HORIZON_PIXELS = 80;
const HORIZON_PICTURES = 8; // as in horizon.lua

const shade = (colour, factor) => colour.map(part => part * factor);
const mix = (a, b, part) => a.map((value, i) => value + (b[i] - value) * clamp(part));

/** The frame's face, at `depth` pixels from its outside. The glyphs' track runs along it. */
function face(depth) {
    const bands = [[2, 1.3], [9, 1], [10, 0.6], [22, 0], [23, 1.35], [30, 0.95], [TILE, 0.7]];
    const [, factor] = bands.find(([end]) => depth < end);
    return factor ? shade(STEEL, factor) : TRACK;
}

function ring(x, y) {
    const stars = [[6, 18], [13, 13], [20, 19], [26, 14]];
    if (stars.some(([sx, sy]) => Math.abs(x - sx) < 1 && Math.abs(y - sy) < 1)) return SILVER;
    const next = stars.findIndex(([sx]) => sx > x);
    if (next > 0) {
        const [[ax, ay], [bx, by]] = stars.slice(next - 1);
        if (Math.abs(ay + (by - ay) * (x - ax) / (bx - ax) - y) < 0.55) return mix(TRACK, SILVER, 0.5);
    }
    return face(y);
}

function corner(x, y) {
    return Math.abs(x - 16) + Math.abs(y - 16) < 3.5 ? SILVER : face(Math.min(x, y));
}

function chevron(lamp, core) {
    return (x, y) => {
        const inside = Math.min(15 - 0.38 * y - Math.abs(x - 16), 30 - y);
        if (inside < 0) return face(y);
        if (inside < 1) return shade(STEEL, 0.35);
        if (inside < 3.5 || y < 3) return shade(STEEL, x < 16 ? 1.4 : 1.15);
        return mix(lamp, core, Math.min(inside - 3.5, y - 3) / 6);
    };
}

function base(x, y) {
    const radius = Math.hypot(x - 16, y - 16);
    if (radius < 7.5) return mix([0.9, 0.98, 1], shade(BLUE, 0.8), radius / 6);
    if (radius < 9 || (radius > 12 && radius < 13)) return shade(STEEL, 0.35);
    return radius < 12 ? shade(STEEL, 1.45) : face(TILE - y);
}

function side(x, y) {
    const fromEdge = Math.min(x, y, TILE - x, TILE - y);
    return shade(STEEL, fromEdge < 1 ? 0.7 : fromEdge > 7 && fromEdge < 8 ? 0.75 : 0.95);
}

function horizon(x, y) {
    const phase = 2 * Math.PI * Math.floor(y / HORIZON_PIXELS) / HORIZON_PICTURES;
    const [u, v] = [x, y % HORIZON_PIXELS].map(at => 2 * at / HORIZON_PIXELS - 1);
    const radius = Math.hypot(u, v);
    const warp = Math.sin(7 * u + 3 * v + phase) + Math.sin(9 * v - 4 * u - phase);
    const wave = Math.sin(20 * radius - phase + 0.8 * warp);
    const level = 1 - 0.68 * radius ** 0.7 + 0.1 * wave + 0.03 * warp;
    const stepped = Math.round(level * 14) / 14; // few colours make a small file
    return [...mix(mix([0.03, 0.14, 0.5], BLUE, stepped / 0.65), [1, 1, 1], (stepped - 0.6) / 0.4), 0.9];
}

export function writeTiles() {
    const tiles = {
        ring, corner, base, side,
        chevron: chevron([0.25, 0.1, 0.06], [0.42, 0.18, 0.08]),
        chevron_lit: chevron([1, 0.42, 0.05], [1, 0.95, 0.6]),
    };
    for (const [name, paint] of Object.entries(tiles)) {
        const grain = seeded(TILE);
        writePicture(name, TILE, TILE, (x, y) => shade(paint(x, y), 0.97 + 0.03 * Math.floor(3 * grain())));
    }
    writePicture('horizon', HORIZON_PIXELS, HORIZON_PIXELS * HORIZON_PICTURES, horizon);
}
