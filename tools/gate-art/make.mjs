// Makes the pictures and sounds of mod/yonder_gate, with ffmpeg: node tools/gate-art/make.mjs
import {writeGlyphs} from './glyphs.mjs';
import {writeSounds} from './sounds.mjs';
import {writeTiles} from './tiles.mjs';

writeGlyphs();
writeTiles();
writeSounds();
