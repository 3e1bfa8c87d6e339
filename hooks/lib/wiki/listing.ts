import { existsSync, readdirSync } from "node:fs";
import type { Vault } from "./vault.ts";

export interface Listing {
  folders: string[];
  files: string[];
}

/**
 * All that is in and below a folder of the vault. Like Obsidian it passes over hidden names. It follows
 * no symlink, since one in a cloned vault could lead anywhere.
 */
export function listFolder({ root }: Vault, top: string): Listing {
  const folders = existsSync(`${root}/${top}`) ? [top] : [];
  const files: string[] = [];
  for (const folder of folders) {
    for (const entry of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
      if (entry.name.startsWith(".")) continue;
      const file = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isFile()) files.push(file);
      else if (entry.isDirectory()) folders.push(file);
    }
  }
  return { folders, files };
}
