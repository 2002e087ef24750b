import fc from "fast-check";
import { expect, test } from "vitest";
import { BLOCK_SAMPLES, SAMPLE_RATE } from "./audio";
import { type Chunk, Chunker } from "./chunker";

const sound = (seconds: number, value = 1_000) => new Int16Array(seconds * SAMPLE_RATE).fill(value);

function setUp() {
  const chunks: Chunk[] = [];
  const chunker = new Chunker((chunk) => chunks.push(chunk));
  return {
    chunks,
    chunker,
    push: (samples: Int16Array, seconds: number) => chunker.push(samples, seconds * SAMPLE_RATE),
    /** Each chunk's start, length and first sample. */
    outline: () => chunks.map((c) => [c.start, c.samples.length / SAMPLE_RATE, c.samples[0]]),
  };
}

test("every sound arrives once, at its own time, in chunks numbered without a gap", () => {
  const block = fc.record({
    length: fc.integer({ min: 1, max: 20_000 }),
    gap: fc.constantFrom(0, 0, 0, 1, 50_000),
    value: fc.constantFrom(0, 500, -32_768),
    flush: fc.boolean(),
  });
  const property = fc.property(fc.array(block, { maxLength: 12 }), (blocks) => {
    const { chunks, chunker } = setUp();
    const total = blocks.reduce((sum, { length, gap }) => sum + length + gap, 0);
    const [spoken, heard] = [new Int16Array(total), new Int16Array(total)];
    let position = 0;
    for (const { length, gap, value, flush } of blocks) {
      position += gap;
      spoken.fill(value, position, position + length);
      chunker.push(new Int16Array(length).fill(value), position);
      position += length;
      if (flush) chunker.flush();
    }
    chunker.flush();
    let end = 0;
    chunks.forEach(({ seq, start, samples }, index) => {
      const first = Math.round(start * SAMPLE_RATE);
      expect(seq).toBe(index);
      expect(first).toBeGreaterThanOrEqual(end);
      expect(samples.length).toBeGreaterThan(0);
      expect(samples.length).toBeLessThanOrEqual(SAMPLE_RATE);
      heard.set(samples, first);
      end = first + samples.length;
    });
    expect(heard.findIndex((sample, index) => sample !== spoken[index])).toBe(-1);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("only the first second of a silence is sent", () => {
  const { push, outline } = setUp();
  push(sound(2, 0), 0);
  push(sound(1), 2);
  push(sound(60, 0), 3);
  push(sound(1), 63);
  expect(outline()).toEqual([[2, 1, 1_000], [3, 1, 0], [63, 1, 1_000]]);
});

test("a hush sends what there is and one silence, which later chunks do not overlap", () => {
  const { chunker, push, outline } = setUp();
  push(sound(0.5), 10);
  chunker.hush();
  chunker.hush();
  push(sound(1), 10.75);
  expect(outline()).toEqual([[10, 0.5, 1_000], [10.5, 1, 0], [11.5, 1, 1_000]]);
});

test("a time that was far ahead does not drag later ones with it", () => {
  const { push, chunks } = setUp();
  push(sound(1), 3_600);
  push(sound(1), 11);
  expect(chunks.map(({ start }) => start)).toEqual([3_600, 11]);
});

test("chunks are short while a pause begins, and whole in speech and in a long pause", () => {
  const { chunker, outline } = setUp();
  for (let block = 0; block < 41; block++) {
    chunker.push(new Int16Array(BLOCK_SAMPLES).fill(block < 12 ? 5_000 : 100), block * BLOCK_SAMPLES);
  }
  expect(outline().map(([, seconds]) => seconds)).toEqual([1, 0.6, 0.2, 0.2, 0.2, 1]);
});
