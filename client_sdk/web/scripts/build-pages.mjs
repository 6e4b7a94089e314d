// Bundles the pages that the server serves. With --check, it writes nothing and fails if a bundle is out of date.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";

const PACKAGE_DIRECTORY = dirname(import.meta.dirname);
const REPOSITORY_DIRECTORY = join(PACKAGE_DIRECTORY, "../..");
const OUTPUT_DIRECTORY = join(REPOSITORY_DIRECTORY, "server/egocast_server/static");
/** The libraries in each page's bundle, whose licenses it must include. */
const SHARED_LIBRARIES = ["preact", "lucide-preact", "@fontsource-variable/inter"];
const VIEWER_LIBRARIES = [...SHARED_LIBRARIES, "three", "@msgpack/msgpack", "@noble/hashes"];
const OPS_LIBRARIES = [...SHARED_LIBRARIES, "uplot"];
const VIEWER_ENTRY_POINTS = [
  { in: "apps/viewer/index.html", out: "index" },
  { in: "apps/viewer/main.tsx", out: "viewer" },
  { in: "apps/viewer/style.css", out: "style" },
];
const OPS_ENTRY_POINTS = [
  { in: "apps/ops/index.html", out: "ops" },
  { in: "apps/ops/main.tsx", out: "ops" },
  { in: "apps/ops/style.css", out: "ops" },
];

function readLicense(library) {
  const text = readFileSync(join(PACKAGE_DIRECTORY, "node_modules", library, "LICENSE"), "utf8");
  return `${library}\n\n${text}`;
}

async function bundlePage(entryPoints, libraries) {
  const licenseNotice = ` It includes:\n\n${libraries.map(readLicense).join("\n")}`;
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_DIRECTORY,
    entryPoints,
    outdir: OUTPUT_DIRECTORY,
    loader: { ".html": "copy", ".woff2": "file" },
    assetNames: "[name]",
    banner: { js: `/*! Generated from client_sdk/web by \`make web\`.${licenseNotice}*/` },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2024",
    legalComments: "none",
    preserveSymlinks: true, // The output is then the same if node_modules is a symbolic link.
    write: false,
  });
  return outputFiles;
}

function checkFile({ path, contents }) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  console.error(`${relative(REPOSITORY_DIRECTORY, path)} is out of date; run \`make web\` and commit it`);
  process.exitCode = 1;
}

const viewerFiles = await bundlePage(VIEWER_ENTRY_POINTS, VIEWER_LIBRARIES);
const opsFiles = await bundlePage(OPS_ENTRY_POINTS, OPS_LIBRARIES);
const outputFiles = [...viewerFiles, ...opsFiles];

if (process.argv.includes("--check")) {
  outputFiles.forEach(checkFile);
} else {
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  for (const { path, contents } of outputFiles) writeFileSync(path, contents);
}
