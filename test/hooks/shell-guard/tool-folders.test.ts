import { testVerdicts } from "../../support/verdict-table.ts";

const holding = (paths) => Object.fromEntries(paths.split(/\s+/).map((path) => [path, "content\n"]));

const files = {
  "apps/.gitignore":
    `Library/ Intermediate/ Binaries/ library/ framework/ elm-stuff/ nimcache/ tfplan Pods/ .react-router/
    local.properties *.keystore /managed/ios/ /managed/android/ /signed/android/`.replace(/\s+/g, "\n"),
  "apps/site/package.json": {
    scripts: { build: "vite build --outDir pages", pages: "vite build --outDir pages", bundle: "vite build" },
  },
  ...holding(`apps/site/pages/index.html apps/site/drafts/post.md
    apps/unity/ProjectSettings/ProjectVersion.txt apps/unity/Library/ArtifactDB apps/books/Library/novel.txt
    apps/unreal/Game.uproject apps/unreal/Intermediate/Build/x apps/books/Binaries/scan.bin
    apps/laravel/artisan apps/laravel/storage/framework/views/a1.php apps/books/storage/framework/essay.txt
    apps/stats/renv/library/R-4.4/dplyr/DESCRIPTION apps/stats/library/paper.txt
    apps/site/.react-router/types/a.ts
    apps/elm-stuff/x apps/nimcache/a.c apps/tfplan
    apps/bare/ios/App/Bridge.swift apps/signed/android/app/release.keystore
    apps/managed/ios/Podfile apps/managed/android/app/debug.keystore`),
};

const tables = {
  "builds that empty a folder": `
    ask  npx vite build --outDir notes --emptyOutDir
    ask  vite build --outDir=notes
    ask  cd src && vite build --outDir ../notes --emptyOutDir
    pass cd src && vite build --outDir ../notes
    pass vite build --outDir notes --emptyOutDir false
    pass vite build --outDir notes --emptyOutDir=false
    pass vite build --outDir dist --emptyOutDir
    pass vite build --outDir docs --emptyOutDir
    pass vite build --outDir /tmp/preview --emptyOutDir
    ask  hugo --cleanDestinationDir -d notes
    pass hugo -d notes
    ask  tsup src/index.ts --clean --out-dir lib
    ask  tsup src/index.ts --clean -d notes
    ask  bundler --clean -o notes
    pass importer --clean -d notes
    ask  webpack --output-path notes --output-clean
    ask  bundle exec jekyll build --destination notes
    ask  mkdocs build --site-dir data
    pass mkdocs build --dirty --site-dir notes
    pass python -m build --outdir notes
    pass jupyter nbconvert --clear-output --output-dir notes a.ipynb
    pass cd apps/site && npm run build
    pass cd apps/site && npm run pages
    pass cd apps/site && pnpm pages
    ask  cd apps/site && npm run bundle -- --outDir drafts`,
  "a template that is forced over a folder": `
    ask  npx degit user/repo notes --force
    ask  npx tiged -f user/repo#main
    ask  npx degit --force user/repo apps/site
    pass npx degit user/repo notes
    pass npx degit user/repo docs --force
    pass npx degit user/repo fresh --force`,
  "Expo's native folders": `
    ask  cd apps/bare && npx expo prebuild --clean
    ask  npx expo prebuild apps/bare --clean -p all
    pass cd apps/bare && npx expo prebuild --clean --platform android
    pass cd apps/bare && npx expo prebuild
    pass cd apps/managed && npx expo prebuild --clean
    ask  cd apps/signed && npx expo prebuild --clean`,
  "folders that a tool fills again": `
    pass rm -rf apps/unity/Library apps/unreal/Intermediate
    pass rm apps/laravel/storage/framework/views/*.php
    pass rm -rf apps/stats/renv/library apps/elm-stuff apps/nimcache apps/tfplan
    pass sudo rm -rf /var/lib/apt/lists/* /var/cache/apt/archives
    pass rm -rf apps/site/.react-router
    ask  rm -rf apps/books/Library
    ask  rm -rf apps/books/Binaries
    ask  rm -rf apps/books/storage
    ask  rm -rf apps/stats/library`,
};

testVerdicts("Bash", tables, files);
