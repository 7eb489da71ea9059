// The slow twin of the gate's hash. Prints lines of: x z 'secret' glyphs
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890-+';

function absorb(state, number) {
    let k = BigInt.asUintN(64, state ^ BigInt(number));
    k = BigInt.asUintN(64, (k ^ k >> 33n) * 0xff51afd7ed558ccdn);
    k = BigInt.asUintN(64, (k ^ k >> 33n) * 0xc4ceb9fe1a85ec53n);
    return k ^ k >> 33n;
}

for (let i = -100; i < 100; i++) {
    const [x, z] = [i * 307, i ** 3 % 31000];
    const secret = i % 5 === 1 ? `sésame ${i}` : '';
    let state = [...Buffer.from(secret), x >> 4, z >> 4].reduce(absorb, 0x4C414E544541n);
    let glyphs = '';
    for (let glyph = 0; glyph < 6; glyph++) {
        state = absorb(state, glyph);
        glyphs += ALPHABET.at(Number(BigInt.asIntN(64, state) % 38n));
    }
    console.log(`${x} ${z} '${secret}' ${glyphs}`);
}
