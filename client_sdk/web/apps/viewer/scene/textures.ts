/** The room's textures, which are drawn at start-up, so that the page downloads no image. */
import { CanvasTexture, MathUtils, RepeatWrapping, SRGBColorSpace } from "three";

export type Context = CanvasRenderingContext2D;

const ANISOTROPY = 4;
const FLOOR_TILE_SIZE_M = 2.75;
const PLANK_COUNT = 14;
const GRAIN_LINE_COUNT = 14;

/** Return a pseudorandom number from `min` to `max`. The sequence is the same for every participant. */
export function sampleUniform(min: number, max: number): number {
  return MathUtils.lerp(min, max, MathUtils.seededRandom());
}

/** Return a texture of the given size. `draw` uses meters, with x = 0 at the center and y = 0 at the bottom edge. */
export function drawTexture(
  widthM: number,
  heightM: number,
  pixelsPerM: number,
  draw: (context: Context) => void,
): CanvasTexture {
  const canvas = document.createElement("canvas");
  canvas.width = widthM * pixelsPerM;
  canvas.height = heightM * pixelsPerM;
  // The hint selects a canvas in main memory, which is faster for a drawing that is uploaded once.
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.setTransform(pixelsPerM, 0, 0, -pixelsPerM, canvas.width / 2, canvas.height);
  draw(context);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: ANISOTROPY });
}

export function fillRectangle(context: Context, style: string | CanvasGradient, ...rectangle: Rectangle): void {
  context.fillStyle = style;
  context.fillRect(...rectangle);
}
export type Rectangle = [left: number, bottom: number, width: number, height: number];

export function fillCircle(context: Context, style: string, x: number, y: number, radius: number): void {
  context.fillStyle = style;
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

/** Space `colors` evenly along `gradient`, and return it. */
export function addColorStops(gradient: CanvasGradient, colors: string[]): CanvasGradient {
  colors.forEach((color, index) => gradient.addColorStop(index / (colors.length - 1), color));
  return gradient;
}

/** Draw only the blurred shadow of `rectangle`. The shape itself is drawn outside the canvas. */
export function fillShadow(context: Context, color: string, blurM: number, rectangle: Rectangle): void {
  const [left, bottom, width, height] = rectangle;
  const pixelsPerM = context.getTransform().a;
  const offsetPx = 2 * context.canvas.width;
  context.save();
  Object.assign(context, { shadowColor: color, shadowBlur: blurM * pixelsPerM, shadowOffsetX: offsetPx });
  fillRectangle(context, "#000", left - offsetPx / pixelsPerM, bottom, width, height);
  context.restore();
}

/** Return oak planks that tile a square floor of `floorSizeM`. */
export function createFloorTexture(floorSizeM: number): CanvasTexture {
  const plankWidthM = FLOOR_TILE_SIZE_M / PLANK_COUNT;
  const texture = drawTexture(FLOOR_TILE_SIZE_M, FLOOR_TILE_SIZE_M, 256, (context) => {
    for (let plankIndex = 0; plankIndex < PLANK_COUNT; plankIndex++) {
      const left = plankIndex * plankWidthM - FLOOR_TILE_SIZE_M / 2;
      const color = `hsl(${sampleUniform(30, 34)} 38% ${sampleUniform(59, 65)}%)`;
      fillRectangle(context, color, left, 0, plankWidthM, FLOOR_TILE_SIZE_M);
      for (let lineIndex = 0; lineIndex < GRAIN_LINE_COUNT; lineIndex++) {
        const x = left + sampleUniform(0, plankWidthM);
        fillRectangle(context, "#6b43200f", x, 0, sampleUniform(0.003, 0.015), FLOOR_TILE_SIZE_M);
      }
      fillRectangle(context, "#4a2e1540", left, 0, 0.005, FLOOR_TILE_SIZE_M);
      fillRectangle(context, "#4a2e1540", left, sampleUniform(0, FLOOR_TILE_SIZE_M), plankWidthM, 0.006);
    }
  });
  texture.wrapS = RepeatWrapping;
  texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(floorSizeM / FLOOR_TILE_SIZE_M);
  return texture;
}

/** Return a round, braided rug. */
export function createRugTexture(radiusM: number): CanvasTexture {
  return drawTexture(2 * radiusM, 2 * radiusM, 160, (context) => {
    for (let braidRadiusM = radiusM + 0.02; braidRadiusM > 0; braidRadiusM -= 0.035) {
      const edgeDistanceM = radiusM - braidRadiusM;
      const isBorder = edgeDistanceM < 0.04 || (edgeDistanceM > 0.16 && edgeDistanceM < 0.2);
      const color = isBorder ? "#6d857b" : `hsl(38 22% ${sampleUniform(79, 82)}%)`;
      fillCircle(context, color, 0, radiusM, braidRadiusM);
    }
  });
}

/** Draw a sky and wooded hills in the window opening `rectangle`. */
export function drawLandscape(context: Context, rectangle: Rectangle): void {
  const [left, bottom, width, height] = rectangle;
  context.save();
  context.beginPath();
  context.rect(...rectangle);
  context.clip();
  const sky = context.createLinearGradient(0, bottom + 1, 0, bottom + height);
  fillRectangle(context, addColorStops(sky, ["#fff6e2", "#dcecf3", "#aed3ee"]), ...rectangle);
  const ridgeColors = ["#c6d8d8", "#a9c4bb", "#8db19a", "#739d7c"];
  for (const [ridgeIndex, color] of ridgeColors.entries()) {
    const meanHeightM = 1.55 - 0.33 * ridgeIndex;
    const phaseRad = 2.3 * ridgeIndex;
    context.beginPath();
    context.moveTo(left, bottom);
    for (let x = left; x <= left + width + 0.05; x += 0.05) {
      context.lineTo(x, meanHeightM + 0.16 * Math.sin(0.8 * x + phaseRad) + 0.05 * Math.sin(2.1 * x - phaseRad));
    }
    context.lineTo(left + width, bottom);
    context.fillStyle = color;
    context.fill();
  }
  context.restore();
}
