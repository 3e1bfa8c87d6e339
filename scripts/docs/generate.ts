import { readFileSync } from "node:fs";
import type { Catalog } from "../catalog.ts";
import { drawPicture } from "./picture.ts";
import { hookReference, verbReference } from "./reference.ts";
import { replaceSection } from "./sections.ts";

const catalog = JSON.parse(readFileSync("dist/catalog.json", "utf8")) as Catalog;
await replaceSection("docs/reference.md", "reference", hookReference(catalog));
await replaceSection("docs/reference.md", "verbs", verbReference());
drawPicture();
