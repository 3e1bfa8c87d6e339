/** `enable` and `disable` set a hook's `enabled` option, by default for one person. */
import { dirname } from "node:path";
import { clientWorktree } from "../../hooks/lib/project/project.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { readLayers } from "../../hooks/lib/runtime/options.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { hostsWithHooks } from "./attachment/hosts.ts";
import { applyOrPreview, exclusively } from "./changes.ts";
import { planExclusions } from "./installation/git.ts";
import { bundlesAt, ownIn } from "./installation/lock.ts";
import { chosenScope, draftIn, type Place, placeOf, places, wiredHooks } from "./installation/scopes.ts";
import { switchedOffBy, switchedOffIn } from "./installation/switches.ts";
import { hookNamed } from "./installed-package.ts";
import { unlessFaulty } from "./json/document.ts";
import { assumedBlanks, changesOf, type Draft, removeValue, setValue } from "./json/splice.ts";
import { installedOwnHooks } from "./own/known-hooks.ts";

/** Switching on takes the key away where that is enough, so that it undoes switching off. */
function withSwitch(draft: Draft, place: Place, hook: string, on: boolean): Draft {
  const layers = readLayers(place.project);
  const own = layers.findIndex(({ file }) => file === place.optionsFile);
  const isOffBelow = switchedOffIn(hook, layers.slice(0, own));
  const path = [hook, "enabled"];
  return on && !isOffBelow ? removeValue(draft, path) : setValue(draft, path, on);
}

function report({ args, project, print }: Call, place: Place, on: boolean): number {
  const layers = readLayers(project);
  // Settings that do not parse run no hook, and must not keep anyone from switching one off.
  const scopesOf = (hook: string): string[] =>
    places(project).flatMap((each) =>
      unlessFaulty(() => wiredHooks(each))?.includes(hook) ? each.scope : [],
    );
  const causeOf = (hook: string): string | undefined => switchedOffBy(hook, layers, scopesOf(hook));
  const overruled = args.filter((hook) => on === Boolean(causeOf(hook)));
  for (const hook of args) {
    const cause = causeOf(hook);
    if (on && !cause && scopesOf(hook).length === 0)
      print(`${hook} is not switched off, but no scope installs it. To use it: hookpack install ${hook}`);
    else if (!overruled.includes(hook))
      print(`${hook} is ${on ? "on" : `off (${displayPath(project, place.optionsFile)})`}.`);
    else if (cause) print(`${hook} is still switched off by ${cause}.`);
    else if (switchedOffIn(hook, layers))
      print(`${hook} is still on for you: a project's options cannot switch off your user-scope copy.`);
    else print(`${hook} is still on here, since a narrower scope switches it on.`);
  }
  return overruled.length > 0 ? 1 : 0;
}

function switchHooks(call: Call, on: boolean): Promise<number> {
  const attached = hostsWithHooks(call.project).flatMap(({ scripts }) => ownIn(bundlesAt(scripts)));
  const own = [...attached, ...installedOwnHooks(call.project)];
  const hooks = call.args.map((name) => hookNamed(name, own).name);
  const scope =
    chosenScope(call) ?? (places(call.project).some((each) => each.scope === "local") ? "local" : "user");
  // A worktree reads its personal options from the checkout that it belongs to.
  const place = placeOf(scope, (scope === "local" && clientWorktree(call.project)?.main) || call.project);
  return exclusively(place.base, () => {
    let draft = draftIn(place, place.optionsFile);
    draft.blanks = assumedBlanks(draft);
    for (const hook of hooks) draft = withSwitch(draft, place, hook, on);
    const hidden = draft.text === undefined ? [] : [draft.file];
    const privacy = scope === "local" ? planExclusions(place.project, hidden, [draft.file]) : [];
    const changes = [...privacy, ...changesOf(draft)];
    return applyOrPreview(call, changes, [dirname(place.base)]) ? report(call, place, on) : 0;
  });
}

export const enable = (call: Call): Promise<number> => switchHooks(call, true);
export const disable = (call: Call): Promise<number> => switchHooks(call, false);
