// Shows the tiles that world.js lists. To Leaflet, latitude is Z and longitude is X, in nodes.
// At zoom 0 the finest tiles have their own size, and each step doubles that.
"use strict";

const [west, south, east, north] = world.area;
const bounds = L.latLngBounds([south - 0.5, west - 0.5], [north + 0.5, east + 0.5]);
const coarsestZoom = -Math.log2((world.tiles[0]?.[0] ?? world.scale) / world.scale);
const zoomLimits = {
    minZoom: coarsestZoom - 1,
    maxZoom: Math.min(5 + Math.ceil(Math.log2(world.scale)), 8),
};

function createMap() {
    const perNode = 1 / world.scale;
    const transformation = L.transformation(perNode, perNode / 2, -perNode, -perNode / 2);
    const crs = L.extend({}, L.CRS.Simple, { transformation });
    const map = L.map("map", { crs, zoomControl: false, ...zoomLimits });
    map.attributionControl.setPrefix('Yonder, with <a href="leaflet/licence.txt">Leaflet</a>');
    L.control.zoom({ position: "topright" }).addTo(map);
    L.control.scale({ imperial: false }).addTo(map);
    map.on("zoomend", () => map.getContainer().classList.toggle("magnified", map.getZoom() >= 0));
    return map;
}

function addTiles(map) {
    const nameOf = ([scale, column, row]) => `tiles/${scale}/${column}_${row}.png`;
    const names = new Set(world.tiles.map(nameOf));
    const Tiles = L.GridLayer.extend({
        createTile({ x, y, z }, done) {
            const name = nameOf([world.scale * 2 ** -z, x, y]);
            if (!names.has(name)) {
                const nothing = document.createElement("div");
                setTimeout(() => done(null, nothing));
                return nothing;
            }
            const picture = new Image();
            picture.onload = () => done(null, picture);
            picture.onerror = (error) => done(error, picture);
            picture.alt = "";
            picture.src = name;
            return picture;
        },
    });
    const native = { minNativeZoom: coarsestZoom, maxNativeZoom: 0 };
    new Tiles({ tileSize: world.tileSize, ...native, ...zoomLimits }).addTo(map);
}

// From afar an outpost is smaller than a pixel, so in a map that is mostly empty each has a ring.
function addRings(map) {
    const RINGED_BELOW_ZOOM = -3;
    const TILES_IN_A_RING = 8;
    const finest = world.tiles.filter(([scale]) => scale === world.scale);
    const landNodes = finest.length * (world.tileSize * world.scale) ** 2;
    if (50 * landNodes > Math.max(east - west, north - south) ** 2) {
        return;
    }
    const groupOf = (tile) => tile.map((number) => Math.floor(number / TILES_IN_A_RING)).join();
    const rings = L.layerGroup();
    for (const [, column, row] of new Map(finest.map((tile) => [groupOf(tile), tile])).values()) {
        const middle = map.unproject(L.point(column + 0.5, row + 0.5).multiplyBy(world.tileSize), 0);
        L.circleMarker(middle, { radius: 9, weight: 2, color: "#ffd479" })
            .on("click", () => map.setView(middle, 0))
            .addTo(rings);
    }
    map.on("zoomend", () => (map.getZoom() < RINGED_BELOW_ZOOM ? rings.addTo(map) : rings.remove()));
}

function showCoordinates(map) {
    const show = ({ lat, lng }) => {
        document.getElementById("place").value = `X ${Math.round(lng)}   Z ${Math.round(lat)}`;
    };
    let pointer = null;
    const update = () => show(pointer ? map.containerPointToLatLng(pointer) : map.getCenter());
    map.on("mousemove click", ({ containerPoint }) => {
        pointer = containerPoint.floor().add([0.5, 0.5]); // the middle of its pixel
        update();
    });
    map.on("moveend", update);
}

// The address ends in #X,Z,ZOOM.
function followAddress(map) {
    const describe = () => {
        const { lat, lng } = map.getCenter();
        return `#${Math.round(lng)},${Math.round(lat)},${map.getZoom()}`;
    };
    const go = () => {
        const [x, z, zoom = 0] = location.hash.slice(1).split(",").map(parseFloat);
        if ([x, z, zoom].every((number) => Math.abs(number) < 1e6)) {
            map.setView([z, x], zoom, { animate: false });
        } else {
            map.fitBounds(bounds, { animate: false, padding: [12, 12] });
        }
    };
    map.on("moveend", () => history.replaceState(null, "", describe()));
    addEventListener("hashchange", go);
    go();
}

document.title = document.getElementById("title").textContent = world.title || "Map";
const map = createMap();
addTiles(map);
addRings(map);
showCoordinates(map);
followAddress(map);
map.fire("zoomend");
