// Builds the npm package's JavaScript. Bundling inlines the joint limits, which the Python SDK owns.
import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/index.ts", "src/three/index.ts"],
  outdir: "dist",
  bundle: true,
  packages: "external",
  format: "esm",
  target: "es2024",
  sourcemap: true,
});
copyFileSync("../../LICENSE", "dist/LICENSE");
