import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** A package whose code is in the bundle. */
export interface Package {
  name: string;
  version: string;
  license: string;
  /** Its licence and notice files, with those of the code that it has vendored. */
  texts: string[];
}

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+.)?[^\\/]+/;
const EMBEDDED = /^\/\/#region .*node_modules\/\.pnpm\/(@?[^@/]+)@([^_/]+)/gm;
const LICENCE_FILE = /^(licen[cs]e|notice|copying|third.party.notices)([-.](?!.*\b([cm]?[jt]s|map|json)$).*)?$/i;

function licenceFiles(folder: string): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : licenceFiles(file);
    return LICENCE_FILE.test(entry.name) ? [file] : [];
  });
  return files.sort();
}

/** Packages under the MIT licence that come with no copy of it, each with the holder that its repository names. */
const MIT_HOLDERS: Record<string, string> = {
  "ajv-formats": "2020 Evgeny Poberezkin",
  "content-type": "2015 Douglas Christopher Wilson",
  standardwebhooks: "2023 Svix (https://www.svix.com)",
};

const mitLicence = (holder: string): string =>
  readFileSync("LICENSE", "utf8").replace(/^Copyright .*$/m, `Copyright (c) ${holder}`);

const readManifest = (folder: string) => JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));

function describe(name: string, version: string, folder: string): Package {
  const holder = MIT_HOLDERS[name];
  if (holder) return { name, version, license: "MIT", texts: [mitLicence(holder)] };
  const { licenses, license = licenses?.[0]?.type } = readManifest(folder);
  const texts = licenceFiles(folder).map((file) => `${path.relative(folder, file)}:\n\n${readFileSync(file, "utf8")}`);
  if (!license || texts.length === 0) throw new Error(`${name} has no licence file. Name its holder in MIT_HOLDERS.`);
  return { name, version, license, texts };
}

/** unpdf holds PDF.js without its licence, the Apache License, whose text another package supplies. */
function describePdfJs(folder: string): Package {
  const code = readFileSync(path.join(folder, "dist/pdfjs.mjs"), "utf8");
  const version = /apiVersion:"([\d.]+)"/.exec(code)?.[1];
  if (!version) throw new Error("unpdf does not say which PDF.js it holds.");
  const licence = readFileSync("node_modules/cssomnom/LICENSE", "utf8").split(/(?<=END OF TERMS AND CONDITIONS)/)[0];
  return { name: "pdfjs-dist", version, license: "Apache-2.0", texts: [`Copyright Mozilla Foundation\n\n${licence}`] };
}

/** The packages that these modules belong to, and those that a package's own build has put into them. */
export function packagesIn(modules: string[]): Package[] {
  const packages = new Map<string, Package>();
  const add = (name: string, version: string, folder: string): void => {
    if (!packages.has(`${name} ${version}`)) packages.set(`${name} ${version}`, describe(name, version, folder));
  };
  for (const file of modules) {
    const folder = PACKAGE_FOLDER.exec(file)?.[0];
    if (!folder) continue;
    const { name, version } = readManifest(folder);
    add(name, version, folder);
    if (name === "unpdf") packages.set("pdfjs-dist", describePdfJs(folder));
    for (const [, spelt = "", innerVersion = ""] of readFileSync(file, "utf8").matchAll(EMBEDDED)) {
      const inner = spelt.replace("+", "/");
      add(inner, innerVersion, path.join("node_modules", inner));
    }
  }
  return [...packages].sort(([a], [b]) => a.localeCompare(b, "en")).map(([, found]) => found);
}

export const renderNotices = (packages: Package[]): string =>
  packages
    .map(({ name, version, license, texts }) => [`${name} ${version} ${license}`, ...texts].join("\n\n"))
    .join(`\n${"-".repeat(80)}\n`);

/** A CycloneDX bill of materials, which vulnerability scanners read. */
export function renderInventory(packages: Package[]): string {
  const components = packages.map(({ name, version, license }) => ({
    type: "library",
    name,
    version,
    purl: `pkg:npm/${name.replace("@", "%40")}@${version}`,
    licenses: [{ expression: license }],
  }));
  return `${JSON.stringify({ bomFormat: "CycloneDX", specVersion: "1.5", version: 1, components }, null, 2)}\n`;
}
