import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { ROOM_HEIGHT_M, ROOM_SIZE_M } from "./roomLayout.ts";
import { addColorStops, drawTexture, fillRectangle, fillShadow, type Context } from "./textures.ts";

type Vector = [x: number, y: number, z: number];
type DrawOperation = (context: Context) => void;

const WALL_PIXELS_PER_M = 128;
const DECAL_PIXELS_PER_M = 40;
const DECAL_DEPTH_M = 2.8;
const DECAL_HEIGHT_M = 0.004;
/** Ambient occlusion is approximated by darkening the vertices near the floor. */
const OCCLUSION_HEIGHT_M = 0.7;
const MIN_OCCLUSION_BRIGHTNESS = 0.6;

/**
 * Collects one wall and its furniture, and bakes them into three draw calls: the wall, the furniture, and a decal on
 * the floor with their light and shadows. Lengths are in meters. The wall is the plane z = 0, with x = 0 at its
 * center, and the room is at z > 0.
 */
export class WallBuilder {
  private readonly geometries: THREE.BufferGeometry[] = [];
  private readonly wallOperations: DrawOperation[] = [];
  private readonly floorOperations: DrawOperation[] = [];

  /** Draw on the wall's texture, where y is the height. */
  drawOnWall(operation: DrawOperation): void {
    this.wallOperations.push(operation);
  }

  /** Draw on the floor's decal, where y is the distance from the wall. */
  drawOnFloor(operation: DrawOperation): void {
    this.floorOperations.push(operation);
  }

  /** Add `geometry` at `position`. A `brightness` above 1 makes it look emissive. */
  addGeometry(geometry: THREE.BufferGeometry, color: string, position: Vector, brightness = 1): void {
    const triangles = geometry.index ? geometry.toNonIndexed() : geometry;
    const positions = triangles.translate(...position).deleteAttribute("uv").attributes.position;
    const colors = new Float32Array(3 * positions.count);
    const baseColor = new THREE.Color(color).multiplyScalar(brightness);
    for (let vertex = 0; vertex < positions.count; vertex++) {
      const exposure = THREE.MathUtils.smoothstep(positions.getY(vertex), 0, OCCLUSION_HEIGHT_M);
      const occlusion = THREE.MathUtils.lerp(MIN_OCCLUSION_BRIGHTNESS, 1, exposure);
      baseColor
        .clone()
        .multiplyScalar(occlusion)
        .toArray(colors, 3 * vertex);
    }
    this.geometries.push(triangles.setAttribute("color", new THREE.BufferAttribute(colors, 3)));
  }

  /** Add a box, whose bottom face is centered at `base`. */
  addBox(color: string, size: Vector, base: Vector, cornerRadiusM = 0): void {
    const geometry = cornerRadiusM ? new RoundedBoxGeometry(...size, 1, cornerRadiusM) : new THREE.BoxGeometry(...size);
    this.addGeometry(geometry.translate(0, size[1] / 2, 0), color, base);
  }

  /** Add a truncated cone, whose bottom face is centered at `base`. */
  addCylinder(color: string, [bottomRadiusM, topRadiusM, heightM]: Vector, base: Vector, brightness = 1): void {
    const segmentCount = bottomRadiusM < 0.1 ? 8 : 18;
    const geometry = new THREE.CylinderGeometry(topRadiusM, bottomRadiusM, heightM, segmentCount);
    this.addGeometry(geometry.translate(0, heightM / 2, 0), color, base, brightness);
  }

  /** Bake the soft shadows of a box of `size` that stands on the floor at `x` and `z`. */
  addShadow([width, height, depth]: Vector, x: number, z: number): void {
    this.drawOnFloor((context) => fillShadow(context, "#1d110699", 0.22, [x - width / 2, z - depth / 2, width, depth]));
    this.drawOnWall((context) => fillShadow(context, "#1d110655", 0.3, [x - width / 2, 0, width, height]));
  }

  /** Bake the light that a lamp casts on the wall. */
  addGlow(x: number, y: number, radiusM: number): void {
    this.drawOnWall((context) => {
      const gradient = context.createRadialGradient(x, y, 0, x, y, radiusM);
      addColorStops(gradient, ["#ffe3b0bb", "#ffd9a055", "#ffd9a016", "#ffd9a000"]);
      fillRectangle(context, gradient, x - radiusM, y - radiusM, 2 * radiusM, 2 * radiusM);
    });
  }

  buildWall(color: string): THREE.Mesh {
    const map = drawTexture(ROOM_SIZE_M, ROOM_HEIGHT_M, WALL_PIXELS_PER_M, (context) => {
      const fillWall = (style: string | CanvasGradient) =>
        fillRectangle(context, style, -ROOM_SIZE_M / 2, 0, ROOM_SIZE_M, ROOM_HEIGHT_M);
      fillWall(color);
      const verticalShading = context.createLinearGradient(0, 0, 0, ROOM_HEIGHT_M);
      fillWall(addColorStops(verticalShading, ["#2b1c0c30", "#2b1c0c0c", "#2b1c0c00", "#2b1c0c00", "#2b1c0c22"]));
      const cornerShading = context.createLinearGradient(-ROOM_SIZE_M / 2, 0, ROOM_SIZE_M / 2, 0);
      fillWall(addColorStops(cornerShading, ["#2b1c0c33", ...Array(9).fill("#2b1c0c00"), "#2b1c0c33"]));
      for (const operation of this.wallOperations) operation(context);
    });
    const geometry = new THREE.PlaneGeometry(ROOM_SIZE_M, ROOM_HEIGHT_M).translate(0, ROOM_HEIGHT_M / 2, 0);
    return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ map }));
  }

  buildFurniture(): THREE.Group {
    const material = new THREE.MeshLambertMaterial({ vertexColors: true });
    return new THREE.Group().add(new THREE.Mesh(mergeGeometries(this.geometries), material), this.buildFloorDecal());
  }

  private buildFloorDecal(): THREE.Mesh {
    const map = drawTexture(ROOM_SIZE_M, DECAL_DEPTH_M, DECAL_PIXELS_PER_M, (context) => {
      fillShadow(context, "#1d110677", 0.5, [-ROOM_SIZE_M / 2, -1, ROOM_SIZE_M, 1]);
      for (const operation of this.floorOperations) operation(context);
    });
    map.flipY = false;
    const geometry = new THREE.PlaneGeometry(ROOM_SIZE_M, DECAL_DEPTH_M).rotateX(-Math.PI / 2);
    geometry.translate(0, DECAL_HEIGHT_M, DECAL_DEPTH_M / 2);
    return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ map, transparent: true, depthWrite: false }));
  }
}
