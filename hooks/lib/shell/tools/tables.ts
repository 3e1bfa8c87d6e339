import type { LazyTable } from "../tool.ts";

/** Databases, containers, clouds, disks and other languages. */
export const TOOL_TABLES: LazyTable[] = [];
