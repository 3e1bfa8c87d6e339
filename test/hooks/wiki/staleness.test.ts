import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { sha256 } from "../../../hooks/lib/system/hash.ts";
import { lint } from "../../../hooks/lib/wiki/lint/lint.ts";
import { reviewPages } from "../../../hooks/lib/wiki/lint/review.ts";
import { claimsHash } from "../../../hooks/lib/wiki/pages/claims.ts";
import { inside } from "../../support/decide.ts";
import { jsonLines, overview, wikiProject } from "../../support/wiki.ts";

const [A, B] = ["wiki/team/a.md", "wiki/team/b.md"];
const onCode = (body = "", fields = {}) => overview(body, { sources: ["a.ts"], ...fields });

function project(files, options?) {
  const space = wikiProject(files, options);
  space.write({ "a.ts": "one" });
  const vault = { root: space.path(".llmwiki"), project: space.project, scene: "team" };
  return {
    ...space,
    review: (name) => inside(space, () => reviewPages(vault, [name])),
    stale: async (store: any = "vault") =>
      (await inside(space, () => lint(vault, store)))
        .filter(({ kind }) => kind === "stale")
        .map(({ file }) => file),
  };
}

test.for(["vault", "private"])("only a review clears staleness (%s records)", async (store) => {
  const space = project({ [A]: onCode("", { reviewed: "2026-01-01" }) });
  await space.stale(store);
  space.write({ "a.ts": "two" });
  for (const text of [
    onCode("[[b]]", { reviewed: "2026-01-01" }),
    "---\n[\n---\n",
    onCode("Written afresh.", { sources: ["./a.ts"] }),
  ]) {
    space.put({ [A]: text });
    await space.stale(store);
  }
  expect(await space.stale(store)).toEqual([A]);
  renameSync(space.path(`.llmwiki/${A}`), space.path(`.llmwiki/${B}`));
  expect(await space.stale(store)).toEqual([B]);
  space.put({ [B]: onCode("", { reviewed: "2026-01-01" }) });
  expect(await space.stale(store)).toEqual([B]);
  space.put({ [B]: onCode("", { reviewed: "2026-02-02" }) });
  expect(await space.stale(store)).toEqual([]);
  space.write({ "a.ts": "three" });
  expect(await space.stale(store)).toEqual([B]);
});

test("a record that spells a path with ./ still holds", async () => {
  const record = { v: 1, file: A, hash: "", reviewed: "", cites: { "./a.ts": "other" } };
  const space = project({ [A]: onCode("", { sources: ["./a.ts"] }), ".baselines.jsonl": jsonLines(record) });
  expect(await space.stale()).toEqual([A]);
});

test("a page that is moved and edited at once stays stale, and lends that to no other", async () => {
  const [moved, fresh] = ["wiki/team/moved.md", "wiki/team/fresh.md"];
  const space = project({ [A]: onCode("Old") });
  await space.stale();
  space.write({ "a.ts": "two" });
  space.put({ [B]: onCode("Written after the change") });
  await space.stale();
  rmSync(space.path(`.llmwiki/${A}`));
  space.put({ [moved]: onCode("Old, with a link to [[b]]") });
  expect(await space.stale()).toEqual([moved]);
  space.put({ [fresh]: onCode("New") });
  expect(await space.stale()).toEqual([moved]);
});

test("a review belongs to its branch, and survives a merge", async () => {
  const body = "One\n\nTwo\n\nThree";
  const space = project(
    { [A]: onCode(body), ".gitattributes": "/.baselines.jsonl merge=union\n" },
    { git: true },
  );
  await space.stale();
  space.write({ "a.ts": "two" });
  space.commit();
  space.git("switch", "-c", "side");
  await space.review("a");
  space.commit();
  space.git("switch", "-");
  space.put({ [A]: onCode(`${body} and four`) });
  expect(await space.stale()).toEqual([A]);
  space.commit();
  space.git("merge", "side", "--no-edit");
  expect(await space.stale()).toEqual([]);
});

test("records of 0.1.0 keep what was stale and what was not, through an edit too", async () => {
  const short = (text) => sha256(text).slice(0, 16);
  const text = onCode("", { reviewed: "2026-01-01" });
  const record = (file, code) => ({ v: 1, file, hash: short(text), cites: { "a.ts": short(code) } });
  const space = project({
    [A]: `${text}A link: [[b]]`,
    [B]: text,
    "wiki/team/c.md": overview("", { sources: [A] }),
    ".baselines.jsonl": jsonLines(record(A, "older"), record(B, "one")),
  });
  expect(await space.stale("private")).toEqual([A]);
  rmSync(space.state, { recursive: true });
  await space.review(A);
  expect(await space.stale()).toEqual([]);
});

test("a page goes stale when a page that it cites says something else", async () => {
  const space = project({ [A]: overview("", { sources: ["[[b]]"] }), [B]: overview("Three tries.") });
  await space.stale();
  space.put({ [B]: overview("Three tries. See [[a]].", { updated: "today" }) });
  expect(await space.stale()).toEqual([]);
  space.put({ [B]: overview("Five tries.") });
  expect(await space.stale()).toEqual([A]);
});

test("the project's file is not mistaken for a page of its name", async () => {
  const space = project({ [A]: overview("", { sources: ["README.md"] }), "wiki/team/readme.md": overview() });
  space.write({ "README.md": "one" });
  await space.stale();
  space.write({ "README.md": "two" });
  expect(await space.stale()).toEqual([A]);
});

const CLAIM = "# Retries\n\nThe job queue on [[redis]] waits 1.5 s.";

test.for([
  [`${CLAIM}\n\nSee also: [[a]], [[b|B]] and [c](c.md).`, true],
  [`${CLAIM}\n\n## Related\n\n- [[a]]: how it is used`, true],
  [`${CLAIM}\n\n## 相关\n\n- [[a]]`, true],
  [CLAIM.replace("job queue", "[[job-queue]]"), true],
  [CLAIM.replace("queue", "[[wiki/q#Part|queue]]"), true],
  [CLAIM.replace(" s.", " s (see [[a]])."), true],
  [CLAIM.replace(" waits", "\n**waits**"), true],
  [CLAIM.replace("1.5", "15"), false],
  [CLAIM.replace("1.5", "-1.5"), false],
  [CLAIM.replace("redis", "kafka"), false],
  [`${CLAIM} Not so for [[a]].`, false],
  [`${CLAIM}\n\n## Related\n\nIt is being replaced.`, false],
] as const)("says the same: %j %s", ([text, same]) =>
  expect(claimsHash(text) === claimsHash(CLAIM)).toBe(same),
);

test("coverage shows the files that no page cites", async () => {
  const space = project({ [A]: overview("", { sources: ["./src/a.ts:3"] }) }, { git: true });
  space.write({ "src/a.ts": "", "src/b.ts": "" });
  expect((await space.json(["coverage", "src"])).folders).toEqual([
    { folder: "src", files: 2, uncited: ["b.ts"], pages: [`.llmwiki/${A}`] },
  ]);
});

test.for(["a.ts:12", "a.ts:12:5", "a.ts:3,9", "a.ts:3-5, 9", "a.ts:L3-L9", "./a.ts:3,9", "a.ts#L3"])(
  "%s cites the file, and an address beside it cites none",
  async (entry) => {
    const space = project({
      [A]: onCode("", { sources: [entry, "arxiv:2301.12345", "http://a.example:8080"] }),
    });
    expect(await space.stale()).toEqual([]);
    space.write({ "a.ts": "two" });
    expect((await space.json(["lint"])).faults).toMatchObject([{ kind: "stale", file: A }]);
  },
);

test("a review follows indented frontmatter, and writes nothing where it would break a page", async () => {
  const flow = "---\n{ name: B, sources: [a.ts] }\n---\n";
  const indented = "---\n  name: A\n  reviewed:\n    - once\n  sources: [a.ts]\n---\n";
  const space = project({ [A]: indented, [B]: flow });
  await space.stale();
  space.write({ "a.ts": "two" });
  expect((await space.wiki(["review", "a", "b"])).stderr).toContain("as `key: value` lines");
  expect([space.get(A), space.get(B)]).toEqual([indented, flow]);
  await space.review("a");
  expect(space.get(A)).toMatch(/^---\n {2}name: A\n {2}sources: \[a.ts\]\n {2}reviewed: \S+\n---\n$/);
  expect(await space.stale()).toEqual([B]);
});
