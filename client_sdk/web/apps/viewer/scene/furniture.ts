/** Furniture that stands against a wall. The numbers are its dimensions in meters, in `WallBuilder`'s frame. */
import { SphereGeometry } from "three";
import { ROOM_HEIGHT_M } from "./roomLayout.ts";
import { drawLandscape, fillCircle, fillRectangle, fillShadow, sampleUniform, type Rectangle } from "./textures.ts";
import type { WallBuilder } from "./wallBuilder.ts";

export const COLORS = {
  oak: "#c49a68",
  walnut: "#7c5538",
  steel: "#2c2e2e",
  cream: "#ece4d5",
  clay: "#b9674a",
  ochre: "#d5a34d",
  sage: "#7f9a8b",
  navy: "#3e5468",
};
const ACCENT_COLORS = [COLORS.cream, COLORS.clay, COLORS.ochre, COLORS.sage, COLORS.navy, COLORS.cream];
const LAMP_SHADE_COLOR = "#ffddab";
const LAMP_SHADE_BRIGHTNESS = 1.9;
const GOLDEN_ANGLE_RAD = 2.4;

export function addSofa(wall: WallBuilder, x: number, seatCount: number, color: string, pillowColor: string): void {
  const seatWidthM = 0.78;
  const widthM = seatCount * seatWidthM;
  wall.addShadow([widthM + 0.3, 0.8, 0.95], x, 0.65);
  wall.addBox(color, [widthM + 0.1, 0.2, 0.88], [x, 0.13, 0.66], 0.04);
  wall.addBox(color, [widthM + 0.1, 0.6, 0.18], [x, 0.15, 0.28], 0.06);
  for (let seatIndex = 0; seatIndex < seatCount; seatIndex++) {
    const seatX = x + (seatIndex - (seatCount - 1) / 2) * seatWidthM;
    wall.addBox(color, [seatWidthM, 0.16, 0.72], [seatX, 0.31, 0.77], 0.06);
    wall.addBox(color, [seatWidthM, 0.44, 0.2], [seatX, 0.43, 0.44], 0.09);
  }
  for (const side of [-1, 1]) {
    const armX = x + side * (widthM / 2 + 0.08);
    wall.addBox(color, [0.18, 0.48, 0.92], [armX, 0.13, 0.66], 0.07);
    for (const z of [0.3, 1.02]) wall.addCylinder(COLORS.walnut, [0.015, 0.028, 0.14], [armX, 0, z]);
  }
  wall.addBox(pillowColor, [0.4, 0.36, 0.14], [x - widthM / 2 + 0.3, 0.46, 0.6], 0.07);
}

export function addPlant(wall: WallBuilder, x: number, heightM: number, potColor: string, z = 0.7): void {
  const potHeightM = 0.45;
  const leafCount = Math.round(26 * heightM);
  wall.addShadow([0.46, 0.4, 0.46], x, z);
  wall.addCylinder(potColor, [0.18, 0.25, potHeightM], [x, 0, z]);
  wall.addCylinder("#3b2c20", [0.22, 0.22, 0.005], [x, potHeightM, z]);
  wall.addCylinder(COLORS.walnut, [0.022, 0.01, heightM - 0.2], [x, 0, z]);
  for (let leafIndex = 0; leafIndex < leafCount; leafIndex++) {
    const heightFraction = leafIndex / leafCount;
    const lengthM = sampleUniform(0.36, 0.56) - 0.14 * heightFraction;
    const leaf = new SphereGeometry(lengthM / 2, 9, 2).scale(0.48, 0.08, 1).translate(0, 0, 0.55 * lengthM);
    leaf.rotateZ(sampleUniform(-0.6, 0.6));
    leaf.rotateX(sampleUniform(-0.5, 0.5) - heightFraction);
    leaf.rotateY(leafIndex * GOLDEN_ANGLE_RAD);
    const color = `hsl(${sampleUniform(105, 140)}, 32%, ${sampleUniform(27, 41)}%)`;
    wall.addGeometry(leaf, color, [x, 0.8 + heightFraction * (heightM - 1), z]);
  }
}

export function addFloorLamp(wall: WallBuilder, x: number): void {
  const z = 0.5;
  wall.addGlow(x, 1.6, 1.5);
  wall.addCylinder(COLORS.steel, [0.16, 0.15, 0.025], [x, 0, z]);
  wall.addCylinder(COLORS.steel, [0.012, 0.012, 1.45], [x, 0, z]);
  wall.addCylinder(LAMP_SHADE_COLOR, [0.25, 0.18, 0.32], [x, 1.42, z], LAMP_SHADE_BRIGHTNESS);
}

export function addSideTable(wall: WallBuilder, x: number): void {
  const z = 0.7;
  wall.addShadow([0.36, 0.3, 0.36], x, z);
  wall.addCylinder(COLORS.walnut, [0.16, 0.07, 0.46], [x, 0, z]);
  wall.addCylinder(COLORS.walnut, [0.29, 0.3, 0.035], [x, 0.46, z]);
  wall.addCylinder(COLORS.cream, [0.06, 0.035, 0.2], [x, 0.495, z]);
}

export function addSideboard(wall: WallBuilder, x: number): void {
  const z = 0.32;
  wall.addShadow([2, 0.75, 0.5], x, z);
  wall.addBox(COLORS.walnut, [2, 0.54, 0.44], [x, 0.2, z], 0.02);
  for (const offsetM of [-0.72, -0.24, 0.24, 0.72])
    wall.addBox(COLORS.oak, [0.46, 0.46, 0.02], [x + offsetM, 0.24, 0.54]);
  for (const offsetM of [-0.85, 0.85]) wall.addBox(COLORS.steel, [0.03, 0.2, 0.36], [x + offsetM, 0, z]);
  wall.addGlow(x - 0.65, 1.1, 1.1);
  wall.addCylinder(COLORS.steel, [0.07, 0.03, 0.18], [x - 0.65, 0.74, z]);
  wall.addGeometry(new SphereGeometry(0.16, 16, 12), LAMP_SHADE_COLOR, [x - 0.65, 1.05, z], LAMP_SHADE_BRIGHTNESS);
  wall.addCylinder(COLORS.clay, [0.1, 0.045, 0.32], [x + 0.7, 0.74, z]);
  wall.addCylinder(COLORS.cream, [0.06, 0.08, 0.16], [x + 0.48, 0.74, z]);
}

export function addBookcase(wall: WallBuilder, x: number): void {
  const widthM = 1.5;
  const shelfCount = 6;
  const shelfSpacingM = 0.42;
  const heightM = (shelfCount - 1) * shelfSpacingM + 0.13;
  wall.addShadow([widthM, heightM, 0.4], x, 0.2);
  for (const side of [-1, 1]) wall.addBox(COLORS.oak, [0.04, heightM, 0.36], [x + (side * widthM) / 2, 0, 0.19]);
  for (let shelfIndex = 0; shelfIndex < shelfCount; shelfIndex++) {
    const y = 0.1 + shelfIndex * shelfSpacingM;
    wall.addBox(COLORS.oak, [widthM, 0.03, 0.34], [x, y, 0.18]);
    if (shelfIndex === shelfCount - 1) break;
    const side = shelfIndex % 2 ? 1 : -1;
    addBooks(wall, x + side * sampleUniform(0.15, 0.28), y + 0.03);
    wall.addCylinder(
      sampleAccentColor(),
      [0.08, sampleUniform(0.03, 0.11), sampleUniform(0.12, 0.28)],
      [x - side * 0.5, y, 0.2],
    );
  }
}

function addBooks(wall: WallBuilder, centerX: number, y: number): void {
  for (let left = centerX - 0.42; left < centerX + 0.36;) {
    const thicknessM = sampleUniform(0.03, 0.07);
    wall.addBox(
      sampleAccentColor(),
      [thicknessM - 0.004, sampleUniform(0.2, 0.3), 0.2],
      [left + thicknessM / 2, y, 0.2],
    );
    left += thicknessM;
  }
}

function sampleAccentColor(): string {
  return ACCENT_COLORS[Math.floor(sampleUniform(0, ACCENT_COLORS.length))];
}

/** Add a framed print of a disc behind a hill. */
export function addPicture(wall: WallBuilder, x: number, discColor: string, hillColor: string): void {
  const frame: Rectangle = [x - 0.45, 1.35, 0.9, 1.15];
  const print: Rectangle = [x - 0.34, 1.46, 0.68, 0.93];
  wall.drawOnWall((context) => {
    fillShadow(context, "#1d110688", 0.07, [x - 0.45, 1.32, 0.9, 1.15]);
    fillRectangle(context, COLORS.walnut, ...frame);
    fillRectangle(context, "#f8f4ec", x - 0.425, 1.375, 0.85, 1.1);
    fillRectangle(context, "#eadcc4", ...print);
    context.save();
    context.beginPath();
    context.rect(...print);
    context.clip();
    fillCircle(context, discColor, x + sampleUniform(-0.12, 0.12), 2.05, 0.17);
    fillCircle(context, hillColor, x + sampleUniform(-0.3, 0.3), 1.35, 0.55);
    context.restore();
  });
}

/** Add a panel of oak slats. They are a texture, because thin geometry would shimmer in a headset. */
export function addSlatPanel(wall: WallBuilder, x: number, widthM: number): void {
  const left = x - widthM / 2;
  const spacingM = 0.125;
  wall.drawOnWall((context) => {
    fillRectangle(context, "#5c432c", left, 0, widthM, ROOM_HEIGHT_M);
    for (let slatX = left; slatX < left + widthM; slatX += spacingM) {
      fillRectangle(context, `hsl(31 40% ${sampleUniform(51, 56)}%)`, slatX, 0, 0.8 * spacingM, ROOM_HEIGHT_M);
    }
    fillShadow(context, "#1d110688", 0.9, [left, -1, widthM, 1]);
    fillShadow(context, "#ffe3b0aa", 1.2, [left, ROOM_HEIGHT_M, widthM, 1]);
  });
}

/** Add a row of windows with curtains, and the sunlight that they cast on the floor. */
export function addWindows(wall: WallBuilder, paneCount: number): void {
  const paneWidthM = 1.4;
  const widthM = paneCount * paneWidthM;
  const left = -widthM / 2;
  const [sillHeightM, heightM] = [0.15, 2.9];
  wall.drawOnWall((context) => drawLandscape(context, [left, sillHeightM, widthM, heightM]));
  for (let index = 0; index <= paneCount; index++) {
    wall.addBox(COLORS.steel, [0.05, heightM, 0.08], [left + index * paneWidthM, sillHeightM, 0.04]);
  }
  for (const y of [sillHeightM, 2.4, sillHeightM + heightM])
    wall.addBox(COLORS.steel, [widthM, 0.045, 0.07], [0, y, 0.04]);
  wall.drawOnFloor((context) => {
    for (let index = 0; index < paneCount; index++) {
      fillShadow(context, "#fff3d870", 0.1, [left + index * paneWidthM + 0.06, 0.15, paneWidthM - 0.12, 2.1]);
    }
  });
  for (const side of [-1, 1]) {
    for (let foldIndex = 0; foldIndex < 7; foldIndex++) {
      const foldX = side * (widthM / 2 - 0.15 + 0.11 * foldIndex);
      wall.addCylinder(COLORS.cream, [0.07, 0.06, ROOM_HEIGHT_M - 0.03], [foldX, 0.03, 0.18], 1.25);
    }
  }
}
