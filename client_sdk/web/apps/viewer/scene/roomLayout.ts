/** The dimensions of the furnished room, in meters. */
import { Vector3 } from "three";

/** The center of the server's rings of seats, at the default seat spacing. */
export const ROOM_CENTER = new Vector3(0, 0, -1.25);
export const ROOM_SIZE_M = 11;
export const ROOM_HEIGHT_M = 3.4;
/** The furniture is within this distance of a wall. */
export const FURNITURE_DEPTH_M = 1.3;

const MIN_BODY_DISTANCE_M = 0.9;
const SEARCH_POINT_COUNT = 200;
/** The search's points form a spiral of even density, in which point n is this distance times √n from the center. */
const SEARCH_SPACING_M = 0.3;
const GOLDEN_ANGLE_RAD = Math.PI * (3 - Math.sqrt(5));
const MAX_OFFSET_M = ROOM_SIZE_M / 2 - FURNITURE_DEPTH_M - 0.2;
const MIN_FLOOR_POINT = new Vector3(-MAX_OFFSET_M, 0, -MAX_OFFSET_M).add(ROOM_CENTER);
const MAX_FLOOR_POINT = new Vector3(MAX_OFFSET_M, 0, MAX_OFFSET_M).add(ROOM_CENTER);

/** Return the point of the unfurnished floor that is nearest to `point`. */
export function clampToFreeFloor(point: Vector3): Vector3 {
  return point.clone().clamp(MIN_FLOOR_POINT, MAX_FLOOR_POINT);
}

/** Return `point` if no body is near it or if the floor is full, and otherwise a nearby point with room for a body. */
export function findUnoccupiedPoint(point: Vector3, bodyPositions: Vector3[]): Vector3 {
  const candidates = Array.from({ length: SEARCH_POINT_COUNT }, (_, index) => {
    const radiusM = SEARCH_SPACING_M * Math.sqrt(index + 1);
    return clampToFreeFloor(new Vector3().setFromCylindricalCoords(radiusM, index * GOLDEN_ANGLE_RAD, 0).add(point));
  });
  const isUnoccupied = (candidate: Vector3) =>
    bodyPositions.every((body) => body.distanceTo(candidate) >= MIN_BODY_DISTANCE_M);
  return [point, ...candidates].find(isUnoccupied) ?? point;
}
