import table from "../../../python/egocast/body/joint_ranges.json" with { type: "json" };

/** A closed interval, and the number of bits to which a value in it is quantized. */
export interface QuantizedRange {
  bits: number;
  low: number;
  high: number;
}

/** The limits of each rotation vector component in radians, indexed by joint and then by axis. */
export const JOINT_RANGES: QuantizedRange[][] = table.bits.map((axisBits, joint) =>
  axisBits.map((bits, axis) => ({ bits, low: table.low[joint][axis], high: table.high[joint][axis] })),
);
