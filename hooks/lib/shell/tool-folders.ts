/** Folders that belong to a tool, which fills them again. */
import { toPosix } from "../system/paths.ts";
import { entriesOf } from "../system/walk.ts";

const PACKAGES =
  /(?:^|\/)(?:vendor|Pods|Carthage|_?deps|elm-stuff|(?:bower|dbt|jspm|lua)_(?:components|modules|packages)|renv\/library|\.terraform\/modules)(?:\/|$)/;

/** These names say nothing by themselves, so the tool's own project file has to stand beside the folder. */
const WORK_FOLDERS: [folder: RegExp, projectFile: RegExp][] = [
  [/\/(?:Library|Temp|Logs)$/, /^ProjectSettings$/],
  [/\/(?:Intermediate|Binaries)$/, /\.uproject$/],
  [/\/storage\/framework$/, /^artisan$/],
];

/** A project may keep code of its own under these names, so the answer counts only if git ignores the path. */
export function isInPackageFolder(name: string): boolean {
  return PACKAGES.test(name);
}

/** Whether Unity, Unreal or Laravel keeps its working files in the folder. */
export function isWorkFolder(folder: string): boolean {
  return WORK_FOLDERS.some(([ending, projectFile]) => {
    const start = toPosix(folder).search(ending);
    return start > 0 && entriesOf(folder.slice(0, start)).some(({ name }) => projectFile.test(name));
  });
}
