// What the gate's pictures and sounds share.
import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';

const MOD = `${import.meta.dirname}/../../mod/yonder_gate`;

/** The values in constants.inc, by name. */
export const constants = Object.fromEntries(
    readFileSync(`${MOD}/constants.inc`, 'utf8')
        .matchAll(/^\w+\((\w+), ("[^"]*"|\d+),/gm)
        .map(([, name, value]) => [name, JSON.parse(value)]));

export const clamp = (x, low = 0, high = 1) => Math.min(high, Math.max(low, x));

/** Gives a function that gives numbers from 0 up to 1, the same ones for the same seed. */
export function seeded(seed) {
    return () => {
        seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
        return seed / 2 ** 32;
    };
}

/** Has ffmpeg turn raw bytes into a file of the mod's, with no date or version in it. */
export function encode(file, bytes, from, to) {
    const exact = ['-fflags', '+bitexact', '-flags', '+bitexact'];
    execFileSync('ffmpeg', ['-v', 'error', '-y', ...from, '-i', '-', ...to, ...exact, `${MOD}/${file}`],
                 {input: bytes});
}

/** paint(x, y) gives red, green, blue and perhaps alpha, from 0 to 1, for the middle of a pixel. */
export function writePicture(name, width, height, paint) {
    const bytes = new Uint8ClampedArray(width * height * 4);
    for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
            const [red, green, blue, alpha = 1] = paint(x + 0.5, y + 0.5);
            bytes.set([red, green, blue, alpha].map(part => 255 * part), 4 * (y * width + x));
        }
    }
    encode(`textures/yonder_gate_${name}.png`, Buffer.from(bytes.buffer),
           ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`],
           ['-pred', 'mixed', '-compression_level', '9']);
}
