// The scripts whose addresses never change: the module for shops' own pages, and each page's service worker.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";
import { OPTIONS } from "./options.js";

/** A shop may copy it, so it is one file, with its one library inside. */
const BANNER = "/*! Berth, MIT licence. It holds altcha-lib, whose licence is in /licences.txt. Types: /berth.d.ts */";

/**
 * @param {Map<string, string>} files all else that is served, by URL path
 * @returns {Promise<Map<string, string>>} the text to serve by URL path
 */
export async function bundleScripts(files) {
  const types = await Promise.all(["shared/api/types", "client/contract"].map((name) => readFile(`web/${name}.ts`)));
  return new Map([
    ["/berth.js", await bundle("web/client/berth.ts", { banner: { js: BANNER } })],
    ["/berth.d.ts", types.join("\n").replaceAll(/^(import |\/\/ ).*\n+/gm, "")],
    ["/sw.js", await bundleWorker("storefront", "/index.html", files)],
    ["/console-sw.js", await bundleWorker("console", "/console.html", files)],
  ]);
}

/**
 * @param {string} name
 * @param {string} page its URL path
 * @param {Map<string, string>} files
 */
function bundleWorker(name, page, files) {
  const own = reachable(page, files);
  const edition = createHash("sha256");
  for (const url of own) edition.update(files.get(url) ?? "");
  const define = {
    PAGE_NAME: JSON.stringify(name),
    PAGE_FILES: JSON.stringify(own.map((url) => url.replace("/index.html", "/"))),
    PAGE_EDITION: JSON.stringify(edition.digest("hex").slice(0, 8)),
  };
  return bundle("web/shared/offline/worker.ts", { define, format: "iife" });
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entry, options) {
  const { outputFiles } = await build({ ...OPTIONS, absWorkingDir: process.cwd(), entryPoints: [entry], ...options });
  return outputFiles?.[0]?.text ?? "";
}

/**
 * A page, and every script, style sheet and image that it names, directly or through another.
 * @param {string} page
 * @param {Map<string, string>} files
 */
function reachable(page, files) {
  const parts = [...files.keys()].filter((url) => /\.(js|css|svg)$/.test(url));
  const found = new Set([page]);
  for (const url of found) {
    for (const part of parts) if (files.get(url)?.includes(basename(part))) found.add(part);
  }
  return [...found].sort();
}
