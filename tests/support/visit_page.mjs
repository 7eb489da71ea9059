// Visits the page of a map, as a user would.
//
//     node visit_page.mjs FOLDER TITLE X Z RED,GREEN,BLUE [SCREENSHOT.png]
//
// The node at X, Z must be the only one in sight of about that colour.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Browser } from "./browser.mjs";

const [folder, title, nodeX, nodeZ, colour, screenshotPath] = process.argv.slice(2);
const home = `${pathToFileURL(folder)}/`;
const browser = await Browser.start(resolve("profile"), 640, 400);

async function waitForTiles(scale, zoom) {
    await browser.waitUntil(`location.hash.endsWith(",${zoom}") && (() => {
        const tiles = [...document.querySelectorAll("img.leaflet-tile")];
        const isShown = (tile) => tile.naturalWidth > 0 && tile.style.opacity === "1";
        return tiles.length > 0 &&
            tiles.every((tile) => isShown(tile) && tile.src.includes("/tiles/${scale}/"));
    })()`);
}

async function screenshot() {
    return (await browser.send("Page.captureScreenshot")).data;
}

// The box around the screen's pixels of about that colour.
async function findOnScreen(rgb) {
    const find = async (png, wanted) => {
        const picture = await createImageBitmap(
            new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0))]));
        const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
        canvas.drawImage(picture, 0, 0);
        const { data, width } = canvas.getImageData(0, 0, picture.width, picture.height);
        const found = [...Array(data.length / 4).keys()].filter((at) =>
            wanted.every((value, channel) => Math.abs(data[4 * at + channel] - value) < 24));
        const place = (at) => ({ x: at % width, y: Math.floor(at / width) });
        globalThis.found = { first: place(found[0]), last: place(found.at(-1)), count: found.length };
    };
    await browser.evaluate(`(${find})("${await screenshot()}", [${rgb}])`);
    await browser.waitUntil("globalThis.found !== undefined");
    return browser.evaluate("found");
}

async function pointAt({ x, y }) {
    await browser.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
    const text = await browser.evaluate('document.getElementById("place").value');
    return text.match(/^X (\S+) +Z (\S+)$/).slice(1).map(Number);
}

async function press(selector) {
    const [x, y] = await browser.evaluate(`(({ x, y }) => [x + 9, y + 9])(
        document.querySelector("${selector}").getBoundingClientRect())`);
    for (const type of ["mousePressed", "mouseReleased"]) {
        await browser.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
    }
}

async function checkFirstView() {
    await browser.send("Page.navigate", { url: `${home}index.html` });
    await waitForTiles(2, -1);
    if (screenshotPath) {
        writeFileSync(screenshotPath, await screenshot(), "base64");
    }
    assert.equal(await browser.evaluate("document.title"), title);
    assert.equal(await browser.evaluate('document.querySelector("h1").textContent'), title);
    await press(".leaflet-control-zoom-in");
    await waitForTiles(1, 0);
}

async function checkNode(x, z) {
    await browser.evaluate(`location.hash = "${x + 5},${z - 3},3"`);
    await waitForTiles(1, 3);
    await press(".leaflet-control-zoom-in");
    await waitForTiles(1, 4);
    await browser.evaluate("globalThis.isOld = true");
    await browser.send("Page.reload");
    await browser.waitUntil("globalThis.isOld === undefined");
    await waitForTiles(1, 4);
    assert.equal(await browser.evaluate("location.hash"), `#${x + 5},${z - 3},4`);

    const { first, last, count } = await findOnScreen(colour);
    assert.equal(count, 16 * 16, "a node is a sharp square");
    assert.deepEqual(await pointAt(first), [x, z]);
    assert.deepEqual(await pointAt(last), [x, z]);
    assert.deepEqual(await pointAt({ x: first.x - 1, y: first.y - 1 }), [x - 1, z + 1]);
    assert.deepEqual(await pointAt({ x: last.x + 1, y: last.y + 1 }), [x + 1, z - 1]);
}

function checkReports() {
    for (const { method, params } of browser.events) {
        assert.notEqual(method, "Runtime.exceptionThrown", JSON.stringify(params));
        assert.notEqual(params.entry?.level, "error", JSON.stringify(params));
        const url = params.request?.url ?? home;
        assert.ok(url.startsWith(home) || url.startsWith("data:"), `it asked for ${url}`);
    }
}

try {
    await checkFirstView();
    await checkNode(Number(nodeX), Number(nodeZ));
    checkReports();
} finally {
    await browser.close();
}
