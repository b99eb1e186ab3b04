import { layOut } from "./layout.js";
import type { Shape } from "./shapes.js";

addEventListener("message", ({ data }: MessageEvent<Shape>) => postMessage(layOut(data)));
