import { isSilent, loudness, SAMPLE_RATE } from "./audio";

export interface Chunk {
  seq: number;
  /** Seconds since the meeting's creation. */
  start: number;
  samples: Int16Array<ArrayBuffer>;
}

/** A smaller step back in time is absorbed, so that chunks do not overlap. */
const ABSORBED_SAMPLES = 2 * SAMPLE_RATE;
/**
 * The server starts to recognize an utterance at a pause of 0.2 s, and ends it at one of 0.5 s. It
 * may hear the pause begin later than we do.
 */
const PAUSE_SAMPLES = [0.3 * SAMPLE_RATE, 0.6 * SAMPLE_RATE, 0.9 * SAMPLE_RATE] as const;
/** Of the loudest block since the last pause. */
const QUIET_SHARE = 0.2;

/**
 * Joins one track's blocks into numbered chunks of up to a second. Silence is left out after its
 * first second, which the server needs to see that an utterance is over. A chunk ends early at a
 * pause, so that the line does not wait for the rest of the second.
 */
export class Chunker {
  private readonly buffer = new Int16Array(SAMPLE_RATE);
  private filled = 0;
  private seq = 0;
  // Positions, in samples: of the buffer, after the last block, and after the last chunk.
  private start = 0;
  private next = 0;
  private end = 0;
  private silenceSent = SAMPLE_RATE;
  private loudest = 0;
  private quiet = 0;

  constructor(private readonly emit: (chunk: Chunk) => void) {}

  push(samples: Int16Array, position: number): void {
    if (position !== this.next) this.flush();
    this.next = position + samples.length;
    for (let taken = 0; taken < samples.length; ) {
      if (this.filled === 0) {
        const start = position + taken;
        this.start = this.end - start > ABSORBED_SAMPLES ? start : Math.max(start, this.end);
      }
      const part = samples.subarray(taken, taken + SAMPLE_RATE - this.filled);
      this.buffer.set(part, this.filled);
      this.filled += part.length;
      taken += part.length;
      if (this.filled === SAMPLE_RATE) this.flush();
    }
    if (this.endsPause(samples)) this.flush();
  }

  /** Emits the unfinished chunk. */
  flush(): void {
    const samples = this.buffer.slice(0, this.filled);
    this.filled = 0;
    if (samples.length > 0) this.send(samples, this.start);
  }

  /** Emits the unfinished chunk, then the silence that ends an utterance under way. */
  hush(): void {
    this.flush();
    this.send(new Int16Array(SAMPLE_RATE), this.end);
  }

  private endsPause(samples: Int16Array): boolean {
    const [level, before] = [loudness(samples) || 0, this.quiet];
    this.loudest = Math.max(this.loudest, level);
    this.quiet = level < QUIET_SHARE * this.loudest ? before + samples.length : 0;
    const reached = PAUSE_SAMPLES.some((length) => before < length && length <= this.quiet);
    if (this.quiet >= PAUSE_SAMPLES[2]) this.loudest = this.quiet = 0;
    return reached;
  }

  private send(samples: Int16Array<ArrayBuffer>, start: number): void {
    const silent = isSilent(samples);
    if (silent && this.silenceSent >= SAMPLE_RATE) return;
    this.silenceSent = silent ? this.silenceSent + samples.length : 0;
    this.end = start + samples.length;
    this.emit({ seq: this.seq++, start: start / SAMPLE_RATE, samples });
  }
}
