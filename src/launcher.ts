/**
 * The program that Jupyter starts: `node launcher.cjs CONNECTION_FILE`.
 * It holds the whole library, so that the kernel and its cells share interrupts, progress and displays.
 */
import * as raycost from "./index.js";
import { launch } from "./notebook/server.js";

launch(raycost, process.argv[2]);
