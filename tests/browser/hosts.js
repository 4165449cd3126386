// The page's two hosts, as a test sees them. Each has an address, saved files, and a way to hold back requests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, rename, writeFile, mkdir } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

const TARGET = join(import.meta.dirname, "../../target");
export const binary = resolve(process.env.DOWNTIME ?? join(TARGET, "release/downtime"));
export const SITE = join(TARGET, "site");
export const PATIENCE_MS = Number(process.env.PATIENCE_SECONDS ?? 180) * 1000;

export const onPath = (program) =>
  execFileSync("sh", ["-c", `command -v ${program}`])
    .toString()
    .trim();
export const LAUNCH = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
};

/** Starts a server, which the test stops at its end if `stop` has not. */
export async function serve(context, folder, port = 0) {
  const server = spawn(binary, ["serve", folder, "--port", port, "--no-open", "--time-limit", "600"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const closed = once(server, "close");
  const stop = () => {
    server.kill();
    return closed;
  };
  context.after(stop);
  const greeting = await Promise.race([once(createInterface(server.stdout), "line"), closed]);
  const address = /http:\S+/.exec(greeting)?.[0] ?? assert.fail(`${binary} did not start the workbench`);
  return { address: new URL(address), stop };
}

/** The plainest of static hosts, with the site under a path. `site.folder` can be changed, as by a new release. */
export async function publish(context) {
  const path = "/any/path/";
  const media = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const site = { folder: SITE, requests: [] };
  const server = createServer(async (request, response) => {
    const name = new URL(request.url, "http://host").pathname.replace(path, "") || "index.html";
    site.requests.push(`${request.method} ${name}`);
    const bytes = await readFile(join(site.folder, name)).catch(() => null);
    response.writeHead(bytes ? 200 : 404, { "content-type": media[extname(name)] ?? "application/octet-stream" });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  context.after(stop);
  return Object.assign(site, { address: new URL(`http://127.0.0.1:${server.address().port}${path}`), stop });
}

/** The name of a built site's folder of files. */
export const releaseOf = async (site) => /(\w+)\/main\.js/.exec(await readFile(join(site, "index.html"), "utf8"))[1];

/** The page may be reading the folder, and must never see a file half written. */
async function put(folder, file, text) {
  await mkdir(dirname(join(folder, file)), { recursive: true });
  await writeFile(join(folder, ".new"), text);
  await rename(join(folder, ".new"), join(folder, file));
}

/** Each `mirror` brings the test's folder up to date with what is saved, for the command line to read. */
export const HOSTS = {
  async serve(context, folder) {
    return {
      server: await serve(context, folder),
      write: (...file) => put(folder, ...file),
      async mirror() {},
      async hold(page, route) {
        let release;
        const released = new Promise((resolve) => (release = resolve));
        await page.route(new RegExp(`/api/${route}`), (request) => released.then(() => request.fallback()));
        return release;
      },
    };
  },

  async site(context, folder, profile) {
    const server = await publish(context);
    // Another tab, which runs nothing but the site's own code for its saved files.
    const aside = await profile.newPage();
    await aside.goto(`${server.address}${await releaseOf(SITE)}/shelf.js`);
    const shelf = await aside.evaluateHandle(() => import(location.href));
    return {
      server,
      async write(...file) {
        await shelf.evaluate((shelf, file) => shelf.change(() => shelf.write(...file)), file);
        await put(folder, ...file);
      },
      async mirror() {
        const all = async (shelf) => shelf.look().then(() => shelf.paths().map((path) => [path, shelf.read(path)]));
        for (const file of await shelf.evaluate(all)) await put(folder, ...file);
      },
      async hold(page, route) {
        const gate = await page.evaluateHandle((route) => {
          const [gate, { postMessage }] = [Promise.withResolvers(), Worker.prototype];
          Worker.prototype.postMessage = async function (message) {
            if (message.route === route) await gate.promise;
            postMessage.call(this, message);
          };
          return gate;
        }, route);
        // A page that has been reloaded since is holding nothing back.
        return () => gate.evaluate(({ resolve }) => resolve()).catch(() => {});
      },
    };
  },
};
