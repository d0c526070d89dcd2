// Builds the files that the Python package serves. With --check, writes nothing and fails if the
// committed ones are out of date or the widget is over its budget.

import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, transform } from "esbuild";
import { minify } from "terser";

const BUDGET_BYTES = 13_500;
const TARGET = ["chrome111", "firefox113", "safari16.4"];
// Property names to shorten. None may be a name that the DOM, the server, storage or a host uses.
const INTERNAL = `accept allows answered ask blocks changed composing connect connection control
  dealtId delivered destroyed dismissedWords draftsOf editable edited fields finished flush
  forgetUnnamedDrafts frame hear identity inBulk isOwnRequest isPutAway known leave listener
  memory meter newEnd oldEnd onDelivery onDismiss options owner page pageChanged pagePrompt place
  prepareFor read record register render resend reset resting restore retry saveDrafts serves
  settle show shown stateChanged statusUrl stop stream sync textsBefore ticket totals typingAt
  unavailable until update waiting write written writtenAt`.split(/\s+/);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const source = (name) => readFile(here(`src/${name}`), "utf8");

async function minifyCss(css) {
  return (await transform(css, { loader: "css", minify: true, target: TARGET })).code;
}

const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: await minifyCss(await readFile(path, "utf8")),
      loader: "text",
    }));
  },
};

async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [here(`src/${entry}`)],
    bundle: true,
    minify: true,
    mangleProps: new RegExp(`^(${INTERNAL.join("|")})$`),
    format: "iife",
    target: TARGET,
    plugins: [cssAsText],
    write: false,
  });
  // A second pass saves a few hundred bytes. ASCII reads the same under any page's encoding.
  const compress = { passes: 3, lhs_constants: false, inline: 1, sequences: false };
  const options = { ecma: 2020, module: true, compress, format: { ascii_only: true } };
  return `${(await minify(outputFiles[0].text, options)).code}\n`;
}

const files = {
  "widget.js": await bundle("main.ts"),
  "widget.d.ts": await source("widget.d.ts"),
  "task.html": await source("hosted/task.html"),
  "task-icon.svg": await source("hosted/task-icon.svg"),
  "task.js": await bundle("hosted/main.ts"),
  "task.css": await minifyCss(await source("hosted/task.css")),
};

const failures = [];
for (const [name, text] of Object.entries(files)) {
  const path = here(`../plugin/paragate/static/${name}`);
  if (!process.argv.includes("--check")) await writeFile(path, text);
  else if ((await readFile(path, "utf8").catch(() => "")) !== text) {
    failures.push(`${name} is out of date: run "npm run build" and commit it`);
  }
}

const size = gzipSync(files["widget.js"]).length;
console.log(`widget.js is ${size} bytes gzipped; the budget is ${BUDGET_BYTES}`);
if (size > BUDGET_BYTES) failures.push("widget.js is over its budget");
const { dependencies } = JSON.parse(await readFile(here("package.json"), "utf8"));
if (dependencies) failures.push("the widget may have no run-time dependency");

for (const failure of failures) console.error(failure);
process.exitCode = failures.length ? 1 : 0;
