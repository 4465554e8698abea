#!/usr/bin/env bash
# Installs raycost in an empty folder, as on a machine without cairo's headers, and uses it as a newcomer would.
# It installs the tarball of `npm pack`, or with the argument "git", this repository's last commit.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

if [ "${1:-}" = git ]; then
  source="git+file://$repository"
else
  npm pack "$repository" --loglevel=error > /dev/null
  source=$(echo ./raycost-*.tgz)
fi
echo '{ "private": true }' > package.json
# With neither its download nor the headers, the optional `canvas` cannot install.
export npm_config_build_from_source=canvas PKG_CONFIG_LIBDIR=/nonexistent
npm install "$source" --prefer-offline --no-audit --no-fund --loglevel=error

# The same program as an ES module and as CommonJS, through the type checker and then for real.
cat > use.mts <<'PROGRAM'
import { buildTree, heatmap, loadScene, render } from "raycost";

async function main(): Promise<void> {
  const scene = await loadScene("cornell-box");
  heatmap(await render(await buildTree(scene), { width: 64, height: 64 })).save(process.argv[2]);
  // @ts-expect-error There is no such builder.
  await buildTree(scene, { builder: "bined" }).catch(() => {});
}
void main();
PROGRAM
cp use.mts use.cts
node "$repository/node_modules/typescript/bin/tsc" --strict --skipLibCheck --module node16 --types node use.mts use.cts
node use.mjs import.png
node use.cjs require.png
cmp import.png require.png

test -s node_modules/raycost/docs/api.md
npx --no raycost init
npx --no raycost run
grep -q "data:image/png" out/starter.html
test -s out/starter/results.arrow
JUPYTER_DATA_DIR=jupyter npx --no raycost install-kernel
grep -q "node_modules/raycost/dist/launcher.cjs" jupyter/kernels/raycost/kernel.json
echo "The package installs and works."
