// Debian's Chromium with no window, driven through the DevTools protocol on a pipe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export class Browser {
    events = []; // all that it has reported
    #process;
    #session;
    #waiting = new Map();
    #lastId = 0;

    static async start(profileFolder, width, height) {
        const browser = new Browser(profileFolder);
        const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
        const attached = await browser.send("Target.attachToTarget", { targetId, flatten: true });
        browser.#session = attached.sessionId;
        for (const domain of ["Page", "Runtime", "Network", "Log"]) {
            await browser.send(`${domain}.enable`);
        }
        await browser.send("Emulation.setDeviceMetricsOverride",
            { width, height, deviceScaleFactor: 1, mobile: false });
        return browser;
    }

    // Its sandbox does not start as root or in a container. It can look up no host.
    constructor(profileFolder) {
        const options = ["--headless", "--remote-debugging-pipe", "--no-startup-window",
            "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--disable-extensions",
            "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND", `--user-data-dir=${profileFolder}`];
        const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
        this.#process = spawn("chromium", options, { stdio, timeout: PATIENCE_MS });
        let unfinished = "";
        this.#process.stdio[4].setEncoding("utf8").on("data", (text) => {
            const messages = (unfinished + text).split("\0");
            unfinished = messages.pop();
            messages.forEach((message) => this.#receive(JSON.parse(message)));
        });
    }

    #receive(message) {
        const caller = this.#waiting.get(message.id);
        if (!caller) {
            this.events.push(message);
        } else if (message.error) {
            caller.reject(new Error(message.error.message));
        } else {
            caller.resolve(message.result);
        }
    }

    send(method, params = {}) {
        const id = ++this.#lastId;
        const message = JSON.stringify({ id, method, params, sessionId: this.#session });
        this.#waiting.set(id, Promise.withResolvers());
        this.#process.stdio[3].write(`${message}\0`);
        return this.#waiting.get(id).promise;
    }

    async evaluate(expression) {
        const { result } = await this.send("Runtime.evaluate", { expression, returnByValue: true });
        return result.value;
    }

    async waitUntil(expression) {
        const deadline = Date.now() + PATIENCE_MS / 2;
        while ((await this.evaluate(expression)) !== true) {
            if (Date.now() > deadline) {
                throw new Error(`gave up waiting for: ${expression}`);
            }
            await sleep(50);
        }
    }

    async close() {
        const exit = once(this.#process, "exit");
        this.#session = undefined;
        this.send("Browser.close");
        await exit;
    }
}
