import { testVerdicts } from "../../support/verdict-table.ts";

const tables = {
  "working files": String.raw`
    ask  git checkout lib/wip.ts
    ask  git checkout HEAD lib
    ask  yes 1 | git clean -di
    pass git clean -fdi
    pass git rm lib/wip.ts
    pass for n in {1..3000}; do git restore src/$n.ts; git branch -D b$n; done
    ask  for n in {1..20}; do git restore src/$n.ts; done; git restore lib
    ask  for n in {1..20}; do git clean -f src/$n.ts; done; cd notes; git clean -f todo.txt
    ask  for n in {1..20}; do git clean -fx src/$n.ts; done; git clean -fx data/app.sqlite
    ask  git checkout -- '*.ts'
    ask  git checkout -f
    ask  git checkout --force merged-branch
    ask  git switch -f merged-branch
    ask  git reset --har
    ask  git archive HEAD | tar x
    pass git archive HEAD | ssh host tar x
    ask  git -C /srv/app reset --hard
    ask  git restore .
    ask  git restore -SW :/
    ask  cd src && git restore ../lib
    ask  cd src && git reset --hard
    ask  git --no-pager -c core.pager=cat reset HEAD --hard
    ask  git --work-tree=../wt-dirty --git-dir=../wt-dirty/.git checkout .
    ask  git -C .. -C wt-dirty restore src
    ask  git -C "$REPO" reset --hard
    ask  git -c alias.wipe='reset --hard' wipe
    ask  git rm -f lib/wip.ts
    ask  git checkout-index -a -f
    ask  git read-tree --reset -u HEAD
    ask  git diff | git apply -R
    ask  git apply -R <(git diff)
    ask  git diff --output=notes/todo.txt
    ask  git lfs migrate import --everything
    ask  git show HEAD:lib/wip.ts > lib/wip.ts
    ask  git clean -fd
    ask  git clean -f notes
    ask  cd notes && git clean -f
    ask  git clean -fx
    ask  git clean -fdx -e .env -e notes
    ask  git clean -fdX -e '!.env'
    ask  git mv -f lib/stable.ts lib/wip.ts
    ask  git worktree remove --force ../wt-dirty
    ask  git worktree remove -f wt-dirty
    pass git checkout src/util.ts
    pass git checkout -b lib
    pass git checkout -- . ':!lib'
    pass git checkout feature/unmerged -- src
    pass cd src && git checkout .
    pass git restore --staged .
    pass git reset --soft HEAD~1
    pass git reset HEAD lib/wip.ts
    pass git reset --keep HEAD~1
    pass git reset --merge
    pass git rm lib/wip.ts
    pass git rm -rf --cached .
    pass git clean -f
    pass git clean -d
    pass git clean -fd -e notes
    pass git clean -fdx -e .env -e notes/ -e data
    pass git clean -fdX -e '!.env' -e '!data/'
    pass git clean -fdx dist node_modules
    pass cd src && git clean -fdx
    pass git worktree remove ../wt-dirty
    pass git worktree remove --force ../wt-clean
    pass git merge --abort; git rebase --abort; git rebase -i HEAD~1; git pull --rebase
    pass git commit --amend -m 'git reset --hard'`,
  "earlier steps": String.raw`
    ask  git add -A && git reset --hard
    ask  git add . && git checkout HEAD -- lib
    ask  git commit -m x && git reset --hard
    ask  git commit -am x && git clean -fd
    ask  git commit -am x || git reset --hard
    ask  npm test && git stash; git reset --hard
    ask  git commit -am x && git reset --hard HEAD~1
    ask  git stash && git clean -fd
    ask  git stash -u && git clean -fdx
    ask  git stash push src && git checkout .
    ask  git stash && git stash pop && git checkout .
    ask  git stash && git stash drop
    ask  git stash pop && git checkout src
    ask  git add -A && git commit -m x && rm .env
    ask  git switch -c try && git commit -am x && git switch main && git branch -D try
    ask  git switch feature/unmerged && git stash && git reset --hard HEAD~1
    pass git commit -am x && git reset --hard
    pass git add lib && git checkout .
    pass git add -A⏎git commit -m x⏎rm -rf notes lib
    pass git stash && git reset --hard origin/main && git stash pop
    pass git stash -u; git clean -fd; git checkout .
    pass git stash --all && git clean -fdx
    pass git diff > /tmp/work.patch && git checkout .
    pass git stash pop && git stash clear
    pass git stash apply && git stash drop
    pass git commit -am x && git branch backup && git reset --hard origin/main
    pass git merge feature/unmerged && git branch -D feature/unmerged
    pass git push origin feature/unmerged && git branch -D feature/unmerged
    pass git tag archive feature/unmerged && git branch -D feature/unmerged`,
  "refs and history": String.raw`
    ask  git gc --prune=1.second.ago
    ask  git -c gc.pruneExpire=now gc
    pass git gc --prune=2.weeks.ago
    ask  git -c remote.origin.push=+main:main push
    ask  git worktree add -B feature/unmerged ../other main
    pass git worktree add -B merged-branch ../other main
    ask  git branch --delete --force feature/unmerged
    ask  git branch -f feature/unmerged main
    ask  git branch -M merged-branch feature/unmerged
    ask  git checkout -B feature/unmerged
    ask  git switch -C feature/unmerged origin/main
    ask  git update-ref -d refs/heads/feature/unmerged
    ask  git branch -D $(git branch --no-merged)
    ask  git branch -D "$BRANCH"
    ask  git stash drop
    ask  git stash drop 'stash@{0}'
    ask  git push origin +main
    ask  git push -uf origin main
    ask  git push --force-with-lease
    ask  git push origin :old
    ask  git push --delete origin v1
    ask  git push --mirror
    ask  git gc --prune=now
    ask  git filter-branch --tree-filter 'rm x' HEAD
    ask  git filter-repo --path src
    pass git branch -d feature/unmerged
    pass git branch -m feature/unmerged feature/renamed
    pass git branch -D missing
    pass git branch --merged | grep -v '[*+]' | xargs git branch -D
    pass git checkout -B fresh origin/main
    pass git stash drop 'stash@{3}'
    pass git stash pop
    pass git push --force --dry-run
    pass git push origin main:main --follow-tags
    pass git tag -d v1
    pass git remote prune origin
    pass git gc --aggressive`,
};

testVerdicts("Bash", tables);
