/** Every read of the disk that a compiler made, with what it got. Its result is valid until one of them differs. */
import type { Listing, View } from "./view.ts";

export interface Inputs {
  read: Map<string, string | undefined>;
  isFile: Map<string, boolean>;
  isFolder: Map<string, boolean>;
  list: Map<string, Listing>;
}

export interface Differences {
  /** Files that have another text. */
  edited: string[];
  /** Files and folders that have appeared or gone, and folders with other entries. */
  moved: string[];
}

export function copyInputs(inputs?: Inputs): Inputs {
  return {
    read: new Map(inputs?.read),
    isFile: new Map(inputs?.isFile),
    isFolder: new Map(inputs?.isFolder),
    list: new Map(inputs?.list),
  };
}

/** A view that passes each question to `source.view`, and notes the answer in `source.inputs`. */
export function recording(source: { view: View; inputs: Inputs }): View {
  function noted<Value>(answers: Map<string, Value>, path: string, value: Value): Value {
    answers.set(path, value);
    return value;
  }
  return {
    read: (path) => noted(source.inputs.read, path, source.view.read(path)),
    isFile: (path) => noted(source.inputs.isFile, path, source.view.isFile(path)),
    isFolder: (path) => noted(source.inputs.isFolder, path, source.view.isFolder(path)),
    list: (path) => noted(source.inputs.list, path, source.view.list(path)),
    realPath: (path) => source.view.realPath(path),
  };
}

/** Undefined when `view` gives every answer that was noted. */
export function differences(inputs: Inputs, view: View): Differences | undefined {
  const edited: string[] = [];
  const moved: string[] = [];
  for (const [path, text] of inputs.read) {
    const now = view.read(path);
    if (now !== text) (now === undefined || text === undefined ? moved : edited).push(path);
  }
  for (const question of ["isFile", "isFolder"] as const) {
    for (const [path, answer] of inputs[question]) if (view[question](path) !== answer) moved.push(path);
  }
  for (const [path, listing] of inputs.list) {
    if (JSON.stringify(view.list(path)) !== JSON.stringify(listing)) moved.push(path);
  }
  return edited.length + moved.length > 0 ? { edited, moved } : undefined;
}
