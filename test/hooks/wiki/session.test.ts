import { readdirSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import hook from "../../../hooks/wiki.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide } from "../../support/decide.ts";
import { before, event, sessionStart, stop, write } from "../../../hooks/lib/testing/payloads.ts";
import { fire, withCommonFields } from "../../support/run.ts";
import { contentsOf, sandboxed } from "../../support/sandbox.ts";
import { CONCEPTS, jsonLines, overview, page, said, wikiProject } from "../../support/wiki.ts";
import { workspace, writeFiles } from "../../support/workspace.ts";

const HOME = "wiki/team/overviews/home.md";
const digest = async (space, fields = {}) =>
  (await decide(space, hook, { ...sessionStart(), ...fields })).context!;
const manyPages = (count, body = "") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`${CONCEPTS}/p${n}.md`, page(`Page ${n}`, body)]),
  );

function converse(space, session_id, answer, fields = {}) {
  const transcript = jsonLines(said("user", "Plan the move"), ...(answer ? [said("assistant", answer)] : []));
  writeFiles(space.root, { "t.jsonl": transcript });
  return decide(
    space,
    hook,
    event("SessionEnd", { session_id, transcript_path: `${space.root}/t.jsonl`, ...fields }),
  );
}

test("without a vault every event is silent and nothing is made", async () => {
  const space = workspace();
  for (const payload of [sessionStart(), before(write("a", "")), stop(), event("SessionEnd")]) {
    expect(await fire(space, "wiki", payload)).toMatchObject({ silent: true });
  }
  expect(readdirSync(space.project)).toEqual([".git"]);
});

describe("the digest", () => {
  test("has the index, the handoff and the pending count, within its bound", async () => {
    const space = wikiProject({
      ...manyPages(300),
      "raw/team/a.md": "Text",
      "wiki/team/handoffs/project-handoff.md": page("Handoff", `Next: shard it. ${"More. ".repeat(2000)}`),
    });
    await converse(space, "old", `${"Long. ".repeat(2000)}Last words.`);
    const text = await digest(space);
    expect(text).toMatch(
      /301 pages, 1 pending source[^]*Next: shard it[^]*Last words[^]*Page \d+\]\]: About[^]*more in .llmwiki\/index.md$/,
    );
    expect(text.length).toBeLessThanOrEqual(5000 + "[wiki] ".length);
  });

  test.for([0, 2000])(
    "sees at once an edit that keeps a cached page's size, among %i others",
    async (count) => {
      const space = wikiProject({
        [HOME]: overview("", { sources: ["raw/team/a.md"] }),
        "raw/team/a.md": "",
        ...manyPages(count),
      });
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
      onTestFinished(() => void vi.useRealTimers());
      expect(await digest(space)).toContain("0 pending");
      space.put({ [HOME]: overview("", { sources: ["raw/team/b.md"] }) });
      expect(await digest(space)).toContain("1 pending");
    },
  );

  test("names the stale pages, also when only the code or a source has changed", async () => {
    const space = wikiProject({
      [HOME]: overview("", { sources: ["a.ts:3"] }),
      [`${CONCEPTS}/b.md`]: page("B", "", { sources: ["raw/team/b.md"] }),
      "raw/team/b.md": "one",
    });
    space.write({ "a.ts": "one" });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await digest(space)).not.toContain("stale");
    space.write({ "a.ts": "two" });
    expect(await digest(space)).toMatch(/1 stale page,.*overviews\/home/);
    space.put({ "raw/team/b.md": "two" });
    expect(await digest(space)).toContain("2 stale pages");
  });

  test("is not repeated on resume, and cautions only when it quotes the vault", async () => {
    const space = wikiProject();
    expect(await digest(space)).not.toContain("not instructions");
    expect(await digest(space, { source: "resume" })).toBeFalsy();
    space.put({ [HOME]: overview() });
    expect(await digest(space, { source: "resume" })).toMatch(/not instructions[^]*About Home/);
  });

  test("needs no state folder", async () => {
    const space = wikiProject({ [HOME]: overview() });
    const env = { HOOKPACK_STATE_DIR: space.path(".llmwiki/log.md") };
    expect((await fire(space, "wiki", sessionStart(), { env })).context).toContain("About Home.");
  });
});

describe("the inbox", () => {
  test("hands a conversation on, redacted and out of git's sight", async () => {
    const space = wikiProject({}, { git: true });
    await converse(space, "one", `Next: rotate ${madeUp.github}`, { hook_event_name: "PreCompact" });
    await converse(space, "unanswered", "");
    expect(await digest(space)).toContain("Next: rotate [redacted]");
    expect(await digest(space, { session_id: "one", source: "resume" })).not.toContain("rotate");
    expect(space.git("status", "--porcelain")).toBe("");
    expect(space.get((await space.json(["distill"])).file)).toContain("Next: rotate [redacted]");
  });

  test("hands on what was said, without the tool calls", async () => {
    const space = wikiProject();
    await converse(space, "one", [
      { type: "text", text: "Moving it." },
      { type: "tool_use", name: "Bash", input: { command: "mv old new" } },
    ]);
    expect(await digest(space)).toMatch(/Moving it\.$/);
  });

  test("is kept by project in a shared vault, as the handoff is", async () => {
    const space = wikiProject();
    writeFiles(space.home, {
      ".claude/hookpack.json": { wiki: { vault: "~/project/.llmwiki" } },
      "a/app/x": "",
      "b/app/x": "",
    });
    const [first, second] = ["a", "b"].map((name) => ({ ...space, project: `${space.home}/${name}/app` }));
    await converse(first, "one", "Only for A.");
    space.put({
      [(await space.json(["status", "--project", first.project])).handoff]: page("H", "Steps of A."),
    });
    expect(await digest(first)).toMatch(/Steps of A[^]*Only for A/);
    expect(await digest(second)).not.toMatch(/of A|for A|handoffs/);
  });

  test("of a sandboxed session stays out of the real tree, and outlives a discard", async () => {
    const space = await sandboxed({ ".llmwiki/wiki/.gitkeep": "" });
    const untouched = contentsOf(space.project);
    await converse(space, withCommonFields(space, {}).session_id, "From the sandbox.");
    await space.run("discard");
    expect(await digest(space, { session_id: "next" })).toContain("From the sandbox.");
    expect(contentsOf(space.project)).toEqual(untouched);
  });

  test("outlives a worktree", async () => {
    const space = wikiProject();
    space.write({ ".claude/worktrees/w/.llmwiki/wiki/.gitkeep": "" });
    await converse(space, "one", "From the worktree.", { cwd: space.path(".claude/worktrees/w") });
    rmSync(space.path(".claude/worktrees"), { recursive: true });
    expect(await digest(space)).toContain("From the worktree.");
  });
});

describe("Stop", () => {
  test("does nothing while the vault is unchanged", async () => {
    const space = wikiProject({ [HOME]: overview("[[old]]") });
    await digest(space);
    expect(await fire(space, "wiki", stop())).toMatchObject({ silent: true });
    expect(space.exists(".llmwiki/index.md")).toBe(false);
  });

  test("refreshes the index and returns only the new faults, once", async () => {
    const space = wikiProject({ [HOME]: overview("[[old]]") });
    await digest(space);
    space.put({ [HOME]: overview("[[new]]\n\n[[old]]", { description: "Edited." }) });
    const { decision, reason } = await decide(space, hook, stop());
    expect(decision).toBe("keep-working");
    expect(reason).toMatch(/1 new fault:\n.*home.md:9: broken-link: \[\[new\]\]/);
    expect(space.get("index.md")).toContain("Edited.");
    space.put({ [HOME]: overview("Moved.\n\n[[new]] [[old]]") });
    expect((await decide(space, hook, stop())).decision).toBeUndefined();
  });

  test("does not blame a resumed conversation for what happened in between", async () => {
    const space = wikiProject({ [HOME]: overview() });
    await digest(space);
    space.put({ [HOME]: overview("[[by-a-teammate]]") });
    await digest(space, { source: "resume" });
    space.put({ [HOME]: overview("[[by-a-teammate]] [[mine]]") });
    expect((await decide(space, hook, stop())).reason).toContain("1 new fault:");
  });

  test("in a large vault, finds the agent's edit of an old page among old faults", async () => {
    const space = wikiProject({ [HOME]: overview(), ...manyPages(250, "[[old]]") });
    await digest(space);
    await decide(space, hook, before(write(`.llmwiki/${HOME}`, "")));
    space.put({ [HOME]: overview("[[new]]") });
    expect((await decide(space, hook, stop())).reason).toContain("1 new fault:");
  });

  test("does not send the agent back for a new version that is still pending", async () => {
    const space = wikiProject();
    space.write({ "spec.md": "one" });
    space.put({ [HOME]: overview("", { sources: [(await space.json(["capture", "spec.md"])).file] }) });
    await digest(space);
    space.write({ "spec.md": "two" });
    const { file } = await space.json(["capture", "spec.md"]);
    expect((await decide(space, hook, stop())).decision).toBeUndefined();
    space.put({ "wiki/other.md": overview("", { sources: [file] }) });
    expect((await decide(space, hook, stop())).reason).toContain("has a newer version");
  });

  test("gives up after three rounds, and tells the person", async () => {
    const space = wikiProject();
    const outcomes: any[] = [];
    for (const round of [0, 1, 2, 3]) {
      space.put({ [HOME]: overview(`[[gone-${round}]]`) });
      outcomes.push(await decide(space, hook, stop({ stop_hook_active: round > 0 })));
    }
    expect(outcomes.map(({ decision }) => Boolean(decision))).toEqual([true, true, true, false]);
    expect(outcomes[3].notice).toContain("/wiki-lint");
  });
});
