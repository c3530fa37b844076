// Builds public/ from web/. With --check it writes nothing, and fails unless public/ is what it would write.

import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { bundleLibraries } from "./libraries.js";
import { bundlePages } from "./pages.js";
import { bundleScripts } from "./scripts.js";

process.chdir(join(import.meta.dirname, ".."));

const libraries = await bundleLibraries();
const pages = new Map([...libraries.files, ...(await bundlePages(libraries.urls))]);
const wanted = new Map([...pages, ...(await bundleScripts(pages))]);
const found = await readPublic();
const stale = [...new Set([...wanted.keys(), ...found.keys()])].filter((url) => wanted.get(url) !== found.get(url));

if (!process.argv.includes("--check")) {
  for (const url of stale) {
    const [path, text] = [join("public", url), wanted.get(url)];
    await mkdir(dirname(path), { recursive: true });
    await (text === undefined ? rm(path) : writeFile(path, text));
  }
} else if (stale.length > 0) {
  console.error(`public/ is not current: run \`npm run build\` in infra/site and commit it.\n  ${stale.join("\n  ")}`);
  process.exitCode = 1;
}

/** @returns {Promise<Map<string, string>>} the text of each file by its URL path */
async function readPublic() {
  const files = new Map();
  await mkdir("public", { recursive: true });
  for (const entry of await readdir("public", { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile()) files.set(`/${relative("public", path).replaceAll("\\", "/")}`, await readFile(path, "utf8"));
  }
  return files;
}
