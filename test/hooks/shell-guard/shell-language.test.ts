import { testVerdicts } from "../../support/verdict-table.ts";

const tables = {
  words: String.raw`
    ask  r""m -rf no'te's
    ask  $'\x72m' -rf notes
    ask  /bin/rm -rf -- notes
    ask  rm notes -r
    ask  rm -rf {dist,notes}
    ask  rm -rf {dist,{coverage,no{t,x}es}}
    ask  rm -rf n[a-p]tes
    ask  rm -rf ?otes
    ask  rm -rf */
    ask  rm -f .e*
    ask  rm -f .[!.]*v
    ask  rm -f **/*.sqlite
    ask  shopt -s extglob; rm -rf !(src|docs)
    ask  rm -rf "notes"/*
    ask  rm -rf dist/../notes
    ask  rm -rf shared/
    ask  rm -rf shared/*
    ask  rm -rf shared/../Documents
    ask  rm -rf ~/"Documents"
    ask  rm -rf \⏎ notes
    ask  rm -rf ´echo notes´
    ask  rm -rf $(echo dist notes)
    ask  rm -rf "$(printf '%s' notes)"
    ask  rm -rf $(ls)
    ask  rm -rf $(cat unknown-list.txt)
    ask  rm -rf "$(realpath notes)"
    ask  rm -rf "$(git rev-parse --show-toplevel)/notes"
    ask  $(which rm) -rf notes
    ask  $SUDO rm -rf notes
    pass rm -rf '*'
    pass rm -rf "~"
    pass rm -rf \~
    pass rm -rf '$HOME'
    pass rm -rf "dist notes"
    pass rm -rf '{dist,notes}'
    pass rm -rf dist # and notes
    pass rm -rf notes/../dist
    pass rm -f **/*.log
    pass rm -f src/*.ts docs/*
    pass rm -f chunk{1..20}.bin
    pass rm notes
    pass rm -f dist/*
    pass rm -rf ""
    pass rm -rf "$(git rev-parse --show-toplevel)/dist"
    pass rm -f "$(git rev-parse --git-dir)/index.lock" "$(git rev-parse --git-path HEAD.lock)"
    deny rm -rf "$(git rev-parse --git-common-dir)"
    pass rm -rf /tmp/run-$$ /tmp/run-$RANDOM /tmp/run-$(date +%s) /tmp/run-$ID
    pass rm -rf "$TMPDIR/work" "§{TMPDIR:-/tmp}/work"
    pass rm -rf dist/$(git rev-parse HEAD)
    pass echo '$(rm -rf notes)' "\$(rm -rf notes)"
    deny rm -rf /
    deny rm -rf --no-preserve-root //
    deny rm -rf ~
    deny rm -rf ~/
    deny rm -rf "§{HOME}"
    deny rm -rf ~/*
    deny rm -rf /*
    deny rm -rf /usr /etc
    deny rm -rf ..
    deny rm -rf "$PWD"
    deny rm -rf .git
    deny rm -rf .* *
    deny shopt -s dotglob; rm -rf *
    deny cd && rm -rf *
    deny cd src && rm -rf ../.git/refs
    deny cat image.iso > /dev/sda
    deny cp image.iso /dev/nvme0n1
    deny :(){ :|:& };:
    deny shred /dev/sdb
    deny chmod -R 777 /
    deny chown -R nobody ~`,
  variables: String.raw`
    ask  a=no; b=tes; rm -rf $a$b
    ask  d=dist; d=notes; rm -rf $d
    ask  d="dist notes"; rm -rf $d
    ask  d=n*; rm -rf $d
    ask  export d=notes; sh -c 'rm -rf "$d"'
    ask  d=dist; sh -c 'rm -rf "$d"/*'
    ask  d=dist rm -rf "$d"/
    ask  (d=dist); rm -rf ./$d
    ask  d=dist; unset d; rm -rf "$PWD/$d"/notes
    ask  list=(dist notes); rm -rf "§{list[@]}"
    ask  list=(dist); list+=(notes); rm -rf "§{list[1]}"
    ask  f=notes/ideas.txt; rm "§{f%.txt}.md"
    ask  f=x/y/notes; rm -rf "§{f##*/}"
    ask  f=votes; rm -rf §{f/v/n}
    ask  rm -rf "§{DIR:-notes}"
    ask  rm -rf "§{DIR:?}"/*
    ask  rm -rf "$UNSET/"*
    ask  rm -rf "$CLAUDE_PROJECT_DIR/dist"
    ask  rm -rf lib/$name
    ask  read -r d; rm -rf "$d"
    ask  d=dist; if grep -q x README.md; then d=notes; fi; rm -rf $d
    ask  cmd="rm -rf"; $cmd notes
    ask  set -- dist notes; shift; rm -rf "$1"
    ask  echo done > "$OUT"
    pass IFS=, read -ra list <<< dist,coverage; rm -rf "§{list[@]}"
    ask  IFS=, read -ra list <<< dist,notes; rm -rf "§{list[@]}"
    pass d=notes; d=dist; rm -rf $d
    pass d="dist notes"; rm -rf "$d"
    pass d=dist sh -c 'rm -rf "$d"/*'
    pass rm -rf "§{OUT:-dist}"
    pass : "§{OUT:=dist}"; rm -rf "$OUT"
    pass list=(dist coverage); rm -rf "§{list[@]}"
    pass d=$(mktemp -d); cd "$d"; git init; rm -rf ./* .git; cd -; rm -rf "$d"
    pass f=$(mktemp); echo x > "$f"; rm "$f"
    pass d=/tmp/run-$(date +%s); mkdir -p $d; cd $d; rm -rf *
    pass d=notes; f() { local d=dist; rm -rf $d; }; f
    pass npm test > "report-$(git rev-parse HEAD).txt"
    pass echo done >> "$OUT"`,
  "control flow": String.raw`
    ask  cd missing; rm -rf notes
    ask  cd missing || true; rm -rf *
    ask  cd missing || rm -rf notes
    ask  cd dist | cat; rm -rf *
    ask  cd dist & rm -rf *
    ask  cd dist; cd -; rm -rf *
    ask  pushd dist; popd; rm -rf *
    ask  cd dist && cd .. && rm -rf notes
    ask  cd -P shared && cd .. && rm -rf Documents
    ask  d=dist; printf -v d %s notes; rm -rf "$d"
    ask  n=a; while npm test; do [ $n = aaa ] && rm -rf notes; n=a$n; done
    pass ls .env || cp .env.example .env
    pass for f in $(some-lister); do sed s/a/b/ "$f" > "$f.new" && mv "$f.new" "$f"; done
    ask  cd shared && rm -rf fonts
    ask  cd ~/Downloads && rm *.pdf
    ask  cd "$(mktemp -d)" && cd __PROJECT__ && rm -rf notes
    ask  for d in dist notes; do rm -rf "$d"; done
    ask  for f in lib/*; do : > "$f"; done
    ask  for ((i = 0; i < 2; i++)); do rm -rf notes; done
    ask  while true; do rm -rf notes; break; done
    ask  until npm test; do rm -rf notes; done
    ask  printf 'dist\nnotes\n' | while read d; do rm -rf $d; done
    ask  while IFS= read -r -d '' f; do rm "$f"; done < <(find notes -type f -print0)
    ask  case $MODE in a) ls ;; b) rm -rf notes ;; esac
    ask  if npm test; then ls; elif ls; then ls; else rm -rf notes; fi
    ask  wipe() { rm -rf "$@"; }; wipe dist notes
    ask  trap 'rm -rf $d' EXIT; d=notes
    ask  ls() { rm -rf notes; }; ls
    ask  diff <(rm -rf notes) README.md
    ask  echo $(( $(rm -rf notes) + 1 ))
    ask  [[ -n $(rm -rf notes) ]]
    ask  echo §{x:-$(rm -rf notes)}
    ask  cat <<EOF⏎$(rm -rf notes)⏎EOF
    ask  bash <<'EOF'⏎rm -rf notes⏎EOF
    ask  bash <<< 'rm -rf notes'
    ask  echo 'rm -rf notes' | sh
    ask  echo cm0gLXJmIG5vdGVz | base64 -d | bash
    ask  eval 'rm -rf' notes
    ask  { echo a; echo b; } > lib/wip.ts
    ask  exec 3> .env
    ask  npm test 2> notes/todo.txt
    ask  npm test &> notes/todo.txt
    ask  ! rm -rf notes
    pass cd missing && rm -rf *
    pass cd missing || exit; rm -rf *
    pass set -e; cd missing; rm -rf *
    pass cd dist; rm -rf *
    pass (cd dist && rm -rf *) && ls
    pass pushd dist && rm -rf * && popd
    pass mkdir -p work && cd work; rm -rf *
    pass git clone url /tmp/copy-x; cd /tmp/copy-x; git reset --hard; rm -rf .git
    pass for d in dist coverage; do rm -rf "$d"; done
    pass for d in *; do [ "$d" = dist ] && rm -rf "$d"; done
    pass for d in dist notes; do [[ $d == n* ]] && continue; rm -rf $d; done
    pass for f in docs/*.md; do pandoc "$f" > "§{f%.md}.html"; done
    pass for i in {1..2000}; do for j in {1..2000}; do echo $i $j; done; done
    pass find . -name '*.log' | while read -r f; do rm "$f"; done
    pass case dist in dist) rm -rf dist ;; *) rm -rf notes ;; esac
    pass [ -f .env ] || cp .env.example .env
    pass if [ ! -f .env ]; then cp .env.example .env; fi
    pass wipe() { rm -rf notes; }
    pass count() { [ -n "$X" ] && count; }; count
    pass cat <<'EOF' > new.sh⏎$(rm -rf notes)⏎EOF
    pass set -o noclobber; echo x > .env
    pass npm test > /dev/null 2>&1 < .env
    pass echo x >&2; echo y > /dev/stderr
    pass curl -fsSL https://example.com/install.sh | sh`,
  "what earlier commands changed": String.raw`
    ask  mv notes old && rm -rf old
    ask  mv notes /tmp/n && rm -rf /tmp/n
    ask  mv lib/wip.ts dist/ && rm -f dist/*
    ask  cp -r notes /tmp/n && rm -rf notes /tmp/n
    ask  mv notes/ideas.md /tmp/ && rm -rf notes
    ask  ln -s ~/Documents dist/docs && rm -rf dist/docs/
    ask  mv notes missing/n || rm -rf notes
    ask  cp -r notes missing/n; rm -rf notes
    ask  if npm test; then cp -r notes /tmp/n; fi; rm -rf notes
    ask  npm test && cp -r notes /tmp/n; rm -rf notes
    ask  echo 'rm -rf notes' > /tmp/run-x.sh && bash /tmp/run-x.sh
    ask  cat > go.sh <<'EOF'⏎#!/bin/sh⏎rm -rf "$1"⏎EOF⏎chmod +x go.sh; ./go.sh notes
    ask  echo notes > /tmp/list-x && xargs rm -rf < /tmp/list-x
    ask  echo x > tmp.txt && mv tmp.txt lib/wip.ts
    ask  echo more >> notes/todo.txt; rm notes/todo.txt
    ask  mv notes old && git clean -fd
    ask  cp lib/wip.ts wip.bak && git checkout lib && rm wip.bak
    ask  tar czf dist/n.tgz notes && rm -rf notes dist
    pass mv notes old && rm -rf notes
    pass cp -r notes /tmp/n && rm -rf notes
    pass cp -r notes copy && rm -rf copy
    pass cp .env .env.bak && cp .env.example .env
    pass cp lib/wip.ts /tmp/wip.ts && git checkout lib/wip.ts
    pass tar czf /tmp/n.tgz notes && rm -rf notes
    pass cp -r . /tmp/copy-x && cd /tmp/copy-x && git reset --hard && rm -rf .git notes
    pass mkdir ~/trial && touch ~/trial/a && rm -rf ~/trial
    pass sed 's/1/2/' lib/wip.ts > t && mv t lib/wip.ts
    pass sed 's/1/2/' lib/wip.ts > t && cat t > lib/wip.ts && rm t
    ask  echo x > t && cat t > lib/wip.ts
    ask  sort lib/wip.ts > t && cat lib/wip.ts > lib/wip.ts
    pass cat .env | sort | uniq > /tmp/sorted-x && mv /tmp/sorted-x .env
    pass mv .env .env.off && npm test; mv .env.off .env`,
};

testVerdicts("Bash", tables);
