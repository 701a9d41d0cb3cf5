// Drives the page of `plumbline tags --format html` in Chromium. PLUMBLINE names the binary, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const markup = `</script><img src=x onerror="document.title='run'">{{.}}`;
const folder = mkdtempSync(join(tmpdir(), "census-"));

function save(name, content) {
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  return join(folder, name);
}

function stack(project, tagsByName) {
  const type = "aws:sqs/queue:Queue";
  const resources = Object.entries(tagsByName).map(([name, tags]) => (
    { urn: `urn:pulumi:prod::${project}::${type}::${name}`, type, custom: true, id: name, inputs: { tags } }
  ));
  return save(`${project}.json`, { version: 3, deployment: { manifest: { time: "2026-01-01T00:00:00Z" }, resources } });
}

const many = Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`queue-${i}`, { Owner: "web", Env: "prod" }]));
const page = pathToFileURL(save("census.html", execFileSync(process.env.PLUMBLINE, [
  "tags", "--format", "html", "--config", save("policy.json", { "required-tags": { keys: ["Owner", "CostCenter"] } }),
  stack("shop", { ...many, slip: { Onwer: "web" }, blank: { Owner: "" } }),
  stack("etl", { bare: {}, owned: { Owner: "data" }, [markup]: { [markup]: markup } }),
], { encoding: "utf8" }))).href;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// Any request but the page's own, and any error in it, fails the test.
async function open(t, options = {}) {
  const tab = await browser.newPage({ offline: true, ...options });
  const problems = [];
  tab.on("request", (request) => request.url() === page || problems.push(request.url()));
  tab.on("pageerror", (error) => problems.push(error.message));
  tab.on("console", (message) => problems.push(message.text()));
  t.after(async () => {
    await tab.close();
    assert.deepEqual(problems, []);
  });
  await tab.goto(page);
  if (options.javaScriptEnabled !== false) await tab.getByText("155 of 155 resources").waitFor();
  return tab;
}

const listed = (tab) => tab.locator("#rows td:first-child").evaluateAll((cells) => cells.map((cell) => cell.firstChild.textContent));

test("the keyboard alone goes from a cell of the heat map to the resources behind it", async (t) => {
  const tab = await open(t);
  await tab.locator("#coverage button").last().focus();
  for (const key of ["Tab", "ArrowDown", "Enter"]) await tab.keyboard.press(key);
  assert.deepEqual(await listed(tab), ["slip"]);
  assert.ok(await tab.locator("#count:focus").isVisible());
});

test("a near miss, a stray value and a policy each list their resources", async (t) => {
  const tab = await open(t);
  await tab.locator("#slips").getByRole("button", { name: "Onwer" }).click();
  assert.deepEqual(await listed(tab), ["slip"]);
  await tab.locator("#slips").getByRole("button", { name: '""' }).click();
  assert.deepEqual(await listed(tab), ["blank"]);
  await tab.locator("#findings").getByRole("button", { name: "required-tags" }).first().click();
  assert.match(await tab.locator("#rows").innerText(), /required-tags, .*/);
});

test("the search narrows the list, and more rows come on request", async (t) => {
  const tab = await open(t);
  assert.equal((await listed(tab)).length, 100);
  await tab.getByRole("button", { name: "Show more" }).click();
  assert.equal((await listed(tab)).length, 155);
  await tab.getByRole("searchbox").fill("ETL owner=data");
  assert.deepEqual(await listed(tab), ["owned"]);
});

test("users' text stays text", async (t) => {
  const tab = await open(t);
  await tab.locator("#coverage").getByRole("button", { name: markup }).click();
  await tab.locator("#having").selectOption("has");
  assert.deepEqual(await listed(tab), [markup]);
  assert.equal(await tab.locator("img").count(), 0);
  assert.equal(await tab.title(), "Tag census");
});

test("the tables need no script", async (t) => {
  const tab = await open(t, { javaScriptEnabled: false });
  assert.match(await tab.locator("#coverage tbody tr").first().innerText(), /Owner[^]*98%\s+152/);
});

test("text is readable in light, in dark and in print", async (t) => {
  const tab = await open(t);
  for (const [media, colorScheme, dark] of [["screen", "light", false], ["screen", "dark", true], ["print", "dark", false]]) {
    await tab.emulateMedia({ media, colorScheme });
    const colours = await tab.locator(".heat td button").evaluateAll((cells) => cells.map((cell) => (
      [cell, cell.parentElement].map((node, i) => node.ownerDocument.defaultView.getComputedStyle(node)[i ? "backgroundColor" : "color"])
    )));
    assert.ok(colours.length > 0);
    for (const [text, ground] of colours.map((pair) => pair.map(luminance))) {
      assert.equal(text > ground, dark);
      assert.ok((Math.max(text, ground) + 0.05) / (Math.min(text, ground) + 0.05) >= 4.5, `contrast in ${media} ${colorScheme}`);
    }
    // With no background of its own, a page that allows a dark scheme prints dark.
    const scheme = await tab.locator("html").evaluate((root) => getComputedStyle(root).colorScheme);
    assert.equal(scheme.includes("dark"), media === "screen");
    assert.equal(await tab.locator("#filter").isVisible(), media === "screen");
  }
});

// WCAG's relative luminance.
function luminance(colour) {
  const [r, g, b] = colour.match(/\d+/g).map((byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}
