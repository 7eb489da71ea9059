// The five sounds, from sines and filtered noise. They are mono, so that they can have a place.
import {clamp, constants, encode, seeded} from './common.mjs';

const RATE = 22050;
const PEAK = 0.75; // "open" is played at 1.25
const OVERLAP_S = 0.5; // of one hum and the next

const secondsOf = ticks => ticks / constants.TICKS_A_SECOND;
const sine = (hertz, t) => Math.sin(2 * Math.PI * hertz * t);
const decay = (t, seconds) => t < 0 ? 0 : Math.exp(-t / seconds);
const fade = (t, seconds, edge) => Math.sin(Math.PI / 2 * clamp(Math.min(t, seconds - t) / edge));

/** Gives a function that gives the next sample of noise, with little above that frequency. */
function noise(seed) {
    const random = seeded(seed);
    let [once, twice] = [0, 0];
    return hertz => {
        const part = 1 - Math.exp(-2 * Math.PI * hertz / RATE);
        once += part * (2 * random() - 1 - once);
        twice += part * (once - twice);
        return twice / Math.sqrt(part);
    };
}

/** Gives a function that gives the next sample of a tone whose pitch may change. */
function tone() {
    let turns = 0;
    return hertz => sine(1, turns += hertz / RATE);
}

/** Struck metal, whose partials are not harmonics. */
const clang = (hertz, t, seconds) => [1, 2.32, 3.87, 5.41].reduce(
    (sum, ratio) => sum + sine(hertz * ratio, t) * decay(t, seconds / ratio) / ratio, 0);

function write(name, seconds, sample) {
    const samples = Float32Array.from(
        {length: Math.round(seconds * RATE)}, (_, i) => sample(i / RATE) * fade(i / RATE, seconds, 0.004));
    const peak = samples.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    encode(`sounds/yonder_gate_${name}.ogg`, Buffer.from(samples.map(value => value * PEAK / peak).buffer),
           ['-f', 'f32le', '-ar', `${RATE}`, '-ac', '1'], ['-c:a', 'libvorbis', '-q:a', '2']);
}

function roll() {
    const seconds = secondsOf(constants.SPIN_TICKS);
    const [grind, motor, whine, teeth] = [noise(1), tone(), tone(), tone()];
    write('roll', seconds, t => {
        const speed = Math.sin(Math.PI * t / seconds); // as the ring's easing has it
        const rattle = 0.7 + 0.3 * teeth(6 + 16 * speed);
        return fade(t, seconds, 0.4) * (grind(200 + 500 * speed) * rattle
            + 0.3 * motor(55 + 35 * speed) + 0.08 * whine(220 + 190 * speed));
    });
}

function lock() {
    const home = secondsOf(constants.LOCK_TICKS) * 0.7;
    const scrape = noise(2);
    write('lock', 1.1, t => fade(t, 1.1, 0.003) * clamp((1.1 - t) / 0.3) * (
        scrape(2500) * (0.8 * decay(t, 0.03) + 0.12 * fade(t, home, 0.1) + decay(t - home, 0.02))
        + 0.35 * clang(310, t, 0.1) + 0.7 * clang(140, t - home, 0.25)
        + sine(65, t - home) * decay(t - home, 0.09)));
}

function open() {
    const burst = secondsOf(constants.KAWOOSH_TICKS);
    const [rush, boom] = [noise(3), tone()];
    write('open', 2.4, t => {
        const surge = t / (0.28 * burst) * Math.exp(1 - t / (0.28 * burst));
        const backwash = 0.35 * Math.exp(-(((t - 1.2 * burst) / 0.4) ** 2));
        return clamp((2.4 - t) / 0.8) * (rush(180 + 2600 * surge + 1500 * backwash) * (surge + backwash + 0.1)
            + 0.6 * boom(38 + 90 * decay(t, 0.2)) * decay(t, 0.55));
    });
}

function ambient() {
    const seconds = secondsOf(constants.AMBIENT_TICKS) + OVERLAP_S;
    const water = noise(4);
    write('ambient', seconds, t => fade(t, seconds, OVERLAP_S) * (
        water(420 + 180 * sine(0.7, t) + 110 * sine(2.3, t)) * (0.8 + 0.2 * sine(3.1, t))
        + 0.22 * sine(72, t) + 0.14 * sine(108.5, t) + 0.06 * sine(217, t) * sine(0.47, t)));
}

function close() {
    const snap = 0.75;
    const [rush, rise] = [noise(5), tone()];
    write('close', 1.5, t => {
        const swell = t < snap ? (t / snap) ** 2 : decay(t - snap, 0.05);
        return clamp((1.5 - t) / 0.3) * (swell * (rush(250 + 2800 * swell) + 0.2 * rise(90 + 420 * swell))
            + 0.9 * sine(52, t - snap) * decay(t - snap, 0.18));
    });
}

export function writeSounds() {
    for (const make of [roll, lock, open, ambient, close]) make();
}
