// Runs the Khronos validator on a file, and prints its errors and warnings. It fails if there are any.
// @ts-check
const { readFileSync } = require("node:fs");
const { validateBytes } = require("../target/validator/node_modules/gltf-validator");

/** @typedef {{ severity: number, code: string, message: string, pointer?: string }} Issue */

const WARNING = 1;

validateBytes(new Uint8Array(readFileSync(process.argv[2]))).then(
  (/** @type {{ issues: { messages: Issue[] } }} */ report) => {
    const faults = report.issues.messages.filter((issue) => issue.severity <= WARNING);
    faults.slice(0, 20).forEach((issue) => console.log(`${issue.code} at ${issue.pointer}: ${issue.message}`));
    process.exitCode = faults.length > 0 ? 1 : 0;
  },
);
