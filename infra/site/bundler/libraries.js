// Third-party code goes into files of its own under /assets/vendor, so that no file mixes it with Berth's,
// and a change to Berth leaves it in buyers' caches.

import { readdir, readFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";
import { OPTIONS } from "./options.js";

/** For each file to make: the modules that it stands in for, and what the site takes from each. */
const LIBRARIES = {
  preact: {
    preact: "{ createContext, createElement, render }",
    "preact/hooks": "*",
    "preact/jsx-runtime": "{ Fragment, jsx, jsxs }",
    "@preact/signals": "{ computed, signal }",
  },
  altcha: { "altcha-lib": "{ solveChallenge }", "altcha-lib/algorithms/web/pbkdf2": "{ deriveKey }" },
  ed25519: { "@noble/ed25519": "{ verifyAsync }" },
  "idb-keyval": { "idb-keyval": "{ clear, createStore, del, get, set, values }" },
  "oidc-client": { "oidc-client-ts": "{ ErrorResponse, UserManager, WebStorageStateStore }" },
  papaparse: { papaparse: "{ default }" },
  qr: { "qr/decode.js": "{ decodeQR }" },
  uqr: { uqr: "{ encode }" },
};

/** Returns `files`, the text to serve by URL path, and `urls`, the path that provides each module. */
export async function bundleLibraries() {
  /** @type {Map<string, string>} */
  const files = new Map();
  /** @type {Map<string, string>} */
  const urls = new Map();
  /** @type {Set<string>} */
  const packages = new Set();

  for (const [name, modules] of Object.entries(LIBRARIES)) {
    const exports = Object.entries(modules).map(([module, names]) => `export ${names} from "${module}";`);
    const { outputFiles, metafile } = await build({
      ...OPTIONS,
      stdin: { contents: exports.join("\n"), resolveDir: "." },
      absWorkingDir: process.cwd(),
      outdir: "public",
      entryNames: `${name}-[hash]`,
      banner: { js: "/*! Third-party code. Its authors and licences are in /licences.txt. */" },
    });
    for (const { path, text } of outputFiles) {
      const url = `/assets/vendor/${basename(path)}`;
      files.set(url, text);
      for (const module of Object.keys(modules)) urls.set(module, url);
    }
    for (const input of Object.keys(metafile.inputs)) {
      const folder = input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
      if (folder) packages.add(folder);
    }
  }
  files.set("/licences.txt", (await Promise.all([...packages].sort().map(notice))).join("\n\n"));
  return { files, urls };
}

/** @param {string} folder an installed package */
async function notice(folder) {
  const { name, version } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const licence = (await readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to pass on`);
  return `==== ${name} ${version} ====\n\n${(await readFile(`${folder}/${licence}`, "utf8")).trim()}\n`;
}
