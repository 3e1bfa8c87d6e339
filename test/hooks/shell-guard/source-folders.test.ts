import { afterAll, beforeAll, expect, test } from "vitest";
import { before } from "../../../hooks/lib/testing/payloads.ts";
import shellGuard from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { rowsOf } from "../../support/verdict-table.ts";
import { makeWorkspace } from "../../support/workspace.ts";

const holding = (paths) => Object.fromEntries(paths.split(/\s+/).map((path) => [path, "content\n"]));

const COMMITTED = `apps/www/page.tsx apps/site/index.ts packages/lib/src/a.ts src/lib/db.ts src/coverage/policy.ts
  src/cache/store.ts infra/build/main.tf public/favicon.ico tmp/.keep bin/README.md src/generated/index.ts
  .github/lib/steps.js`;
const IGNORED = `apps/www/drafts/post.md apps/www/.next/page.js apps/www/out/index.html apps/www/public/sw.js
  apps/site/.wrangler/state/v3/d1.sqlite packages/lib/data/people.csv packages/lib/lib/a.js packages/ui/lib/a.js
  src/lib/local.ts src/lib/db.js src/cache/settings.json infra/build/prod.tfvars public/assets/app.js tmp/export.csv
  bin/tool src/generated/client.ts .github/lib/notes.md`;

let space;
beforeAll(() => {
  space = makeWorkspace({ ...holding(COMMITTED), ".gitignore": IGNORED.replace(/\s+/g, "\n") });
  space.write(holding(`${IGNORED} src/coverage/claims.ts`));
});
afterAll(() => space.remove());

test.for(
  rowsOf(`
    ask  rm -rf apps/www/drafts
    ask  rm -rf apps/www
    ask  git clean -fdX apps/www
    ask  rm -rf apps/site/.wrangler
    ask  rm -rf packages/lib/data
    ask  rm src/lib/local.ts
    ask  echo > src/lib/local.ts
    ask  rm src/cache/settings.json
    ask  rm infra/build/prod.tfvars
    ask  rm -r src/coverage
    ask  rm .github/lib/notes.md
    pass rm -rf apps/www/.next apps/www/out apps/www/public
    pass rm -rf packages/lib/lib packages/ui/lib
    pass rm src/lib/db.js
    pass rm -rf public/assets src/generated
    pass rm -rf tmp/* bin/*`),
)("in a folder that is named like build output, %s: %s", async ([verdict, command]) => {
  const { decision = "pass", reason } = await decide(
    space,
    shellGuard,
    before({ tool: "Bash", input: { command } }),
  );
  expect(decision, reason).toBe(verdict);
});
