// Bundles Berth's own code and styles, and writes their hashed names into the two pages.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import currencies from "currency-codes";
import { build } from "esbuild";
import { OPTIONS } from "./options.js";

const PAGES = { storefront: "/index.html", console: "/console.html" };

/**
 * @param {Map<string, string>} libraries the URL path that provides each third-party module
 * @returns {Promise<Map<string, string>>} the text to serve by URL path
 */
export async function bundlePages(libraries) {
  const pages = await Promise.all(Object.entries(PAGES).map(([name, url]) => bundlePage(name, url, libraries)));
  return new Map([["/icon.svg", await readFile("web/icon.svg", "utf8")], ...pages.flat()]);
}

/**
 * Each page is bundled alone. Together, every part of the console that loads on demand would cut the code that they
 * share into smaller files, and a buyer would have to fetch them all.
 * @param {string} name
 * @param {string} url
 * @param {Map<string, string>} libraries
 * @returns {Promise<[string, string][]>} each file's URL path and text
 */
async function bundlePage(name, url, libraries) {
  const source = `web/${name}/main.tsx`;
  const unusual = currencies.data.filter(({ digits }) => digits !== 2).map(({ code, digits }) => [code, digits]);
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    absWorkingDir: process.cwd(),
    entryPoints: [{ in: source, out: name }],
    outdir: "public/assets",
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    splitting: true,
    define: { UNUSUAL_MINOR_DIGITS: JSON.stringify(Object.fromEntries(unusual)) },
    plugins: [linkTo(libraries)],
  });

  const entry = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === source);
  if (!entry?.[1].cssBundle) throw new Error(`the ${name} has no script or no styles`);
  const tags = [
    `<link rel="stylesheet" href="${served(entry[1].cssBundle)}">`,
    ...[...new Set(imported(metafile, entry[0]))].map((path) => `<link rel="modulepreload" href="${served(path)}">`),
    `<script type="module" src="${served(entry[0])}"></script>`,
  ];
  const page = await readFile(`web/${name}/page.html`, "utf8");

  const files = new Map(outputFiles.map(({ path, text }) => [`/assets/${basename(path)}`, text]));
  files.set(url, page.replace("<!-- assets -->", tags.join("")).replaceAll(/\n\s*/g, ""));
  return [...files];
}

/** @param {string} path */
function served(path) {
  return path.replace(/^public/, "");
}

/**
 * What a script needs before it runs, so that the browser can fetch it all at once.
 * @param {import("esbuild").Metafile} metafile
 * @param {string} script
 * @returns {string[]}
 */
function imported(metafile, script) {
  const imports = metafile.outputs[script]?.imports.filter(({ kind }) => kind === "import-statement") ?? [];
  return imports.flatMap(({ path }) => [path, ...imported(metafile, path)]);
}

/**
 * @param {Map<string, string>} libraries
 * @returns {import("esbuild").Plugin}
 */
function linkTo(libraries) {
  return {
    name: "libraries",
    setup({ onResolve }) {
      onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) => {
        if (kind === "entry-point") return undefined;
        const url = libraries.get(path);
        return url ? { path: url, external: true } : { errors: [{ text: `add ${path} to bundler/libraries.js` }] };
      });
    },
  };
}
