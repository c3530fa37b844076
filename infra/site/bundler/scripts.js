// The scripts whose addresses never change: the module for shops' own pages, and the storefront's service worker.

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
  const storefront = reachable("/index.html", files);
  const edition = createHash("sha256");
  for (const url of storefront) edition.update(files.get(url) ?? "");
  const define = {
    STOREFRONT_FILES: JSON.stringify(storefront.map((url) => url.replace("/index.html", "/"))),
    STOREFRONT_EDITION: JSON.stringify(edition.digest("hex").slice(0, 8)),
  };

  const types = await Promise.all(["shared/api/types", "client/contract"].map((name) => readFile(`web/${name}.ts`)));
  return new Map([
    ["/berth.js", await bundle("web/client/berth.ts", { banner: { js: BANNER } })],
    ["/berth.d.ts", types.join("\n").replaceAll(/^(import |\/\/ ).*\n+/gm, "")],
    ["/sw.js", await bundle("web/storefront/offline/worker.ts", { define, format: "iife" })],
  ]);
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
