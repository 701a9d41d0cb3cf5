// Starts the policy pack's binary for this platform. Written by the pack's `bundle` command.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

/** @type {Record<string, string | undefined>} */
const goNames = { win32: "windows", x64: "amd64", ia32: "386" };

/** @param {string} problem */
function fail(problem) {
  fs.writeSync(process.stderr.fd, `error: ${problem}\n`);
  process.exit(2);
}

const platform = [process.platform, process.arch].map((name) => goNames[name] ?? name).join("-");
const binary = path.join(__dirname, "bin", platform + (process.platform === "win32" ? ".exe" : ""));
if (!fs.existsSync(binary)) {
  const bundled = fs.readdirSync(path.dirname(binary)).map((name) => path.basename(name, ".exe"));
  fail(`this policy pack has no binary for ${platform}, only for ${bundled.join(", ")}; publish a bundle that has one`);
}
// A pack that was published from Windows has lost its file modes.
if (process.platform !== "win32" && (fs.statSync(binary).mode & 0o100) === 0) {
  fs.chmodSync(binary, 0o755);
}

// Pulumi takes the engine's address out of process.argv. The binary needs it to stop when the engine dies.
Object.assign(process.report, { excludeNetwork: true });
const report = /** @type {{header: {commandLine: string[]}}} */ (process.report.getReport());
const engine = report.header.commandLine.slice(-2, -1);

spawn(binary, engine, { stdio: "inherit" })
  .on("error", (error) => fail(`the policy pack did not start: ${error.message}`))
  .on("exit", (code, signal) => (signal ? fail(`the policy pack was ended by ${signal}`) : process.exit(code)));
