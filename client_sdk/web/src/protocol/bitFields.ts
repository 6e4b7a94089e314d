/** Quantized values as consecutive bit fields, most significant bit first. */
import type { QuantizedRange } from "../body/jointLimits.ts";
import { clamp } from "../math.ts";

const BITS_PER_BYTE = 8;
const BITS_PER_WORD = 32;

export function createIntegerField(bits: number): QuantizedRange {
  return { bits, low: 0, high: 2 ** bits - 1 };
}

/** Return the number of bytes that `fields` occupy, including the padding of the last byte. */
export function computeByteLength(fields: QuantizedRange[]): number {
  const bitCount = fields.reduce((sum, { bits }) => sum + bits, 0);
  return Math.ceil(bitCount / BITS_PER_BYTE);
}

/** Return one dequantized value for each of `fields`. */
export function decodeBitFields(bytes: Uint8Array, fields: QuantizedRange[]): number[] {
  let bitOffset = 0;
  return fields.map((field) => {
    // A field has at most 24 bits, so it lies within four bytes. A byte beyond the end is read as 0.
    const index = getByteIndex(bitOffset);
    const word = (bytes[index] << 24) | (bytes[index + 1] << 16) | (bytes[index + 2] << 8) | bytes[index + 3];
    const shift = BITS_PER_WORD - (bitOffset % BITS_PER_BYTE) - field.bits;
    bitOffset += field.bits;
    return convertToValue((word >>> shift) & getMaxCode(field), field);
  });
}

/** Quantize one value for each of `fields`. A value outside its field's range is clamped. */
export function encodeBitFields(values: number[], fields: QuantizedRange[]): Uint8Array {
  const bytes = new Uint8Array(computeByteLength(fields));
  let bitOffset = 0;
  for (const [index, field] of fields.entries()) {
    const code = Math.round(convertToSteps(values[index], field));
    for (let shift = field.bits - 1; shift >= 0; shift--) {
      const bit = (code >> shift) & 1;
      bytes[getByteIndex(bitOffset)] |= bit << getBitShift(bitOffset);
      bitOffset++;
    }
  }
  return bytes;
}

/** Convert `value` to a code of `field` that is clamped but not rounded. */
export function convertToSteps(value: number, field: QuantizedRange): number {
  return field.bits ? clamp((value - field.low) / computeStepSize(field), 0, getMaxCode(field)) : 0;
}

/** Invert `convertToSteps`. */
export function convertToValue(code: number, field: QuantizedRange): number {
  return field.low + code * computeStepSize(field);
}

function getMaxCode(field: QuantizedRange): number {
  return (1 << field.bits) - 1;
}

function computeStepSize(field: QuantizedRange): number {
  return field.bits ? (field.high - field.low) / getMaxCode(field) : 0;
}

function getByteIndex(bitOffset: number): number {
  return Math.floor(bitOffset / BITS_PER_BYTE);
}

function getBitShift(bitOffset: number): number {
  return BITS_PER_BYTE - 1 - (bitOffset % BITS_PER_BYTE);
}
