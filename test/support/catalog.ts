import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository } from "./workspace.ts";

export const catalog = JSON.parse(readFileSync(join(repository, "dist/catalog.json"), "utf8"));
