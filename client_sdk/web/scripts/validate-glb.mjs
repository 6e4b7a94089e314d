// Usage: node validate-glb.mjs FILE.glb. Prints the issues that the Khronos glTF validator reports, as JSON.
import { readFileSync } from "node:fs";
import { validateBytes } from "gltf-validator";

const [glbPath] = process.argv.slice(2);
const report = await validateBytes(new Uint8Array(readFileSync(glbPath)));
console.log(JSON.stringify(report.issues));
