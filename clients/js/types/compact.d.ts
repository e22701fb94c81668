// Made from the JSDoc in src/ by `./dev types`.
export const FRAME_BYTES_MAX: number;
/** One connection's decoder. It is of no use once it has thrown. */
export class Decoder {
    /**
     * Throws if the frame breaks a rule.
     * @param {Uint8Array} frame
     * @returns {object | undefined} Its message, unless it only defines.
     */
    decode(frame: Uint8Array): object | undefined;
    #private;
}
/**
 * A value as it was defined. An object is a list of pairs, since its holes are filled in the order
 * in which they were written, which a JavaScript object need not keep.
 */
export type Entry = null | boolean | number | string | {
    hole: number;
} | {
    echo: number;
} | {
    items: Entry[];
} | {
    pairs: [string, Entry][];
};
