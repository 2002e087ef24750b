"""Many live meetings at once in `minutebook serve`, with real models and default settings.

    MINUTEBOOK_EVAL_DATA=DIR python -m benchmarks.capacity [--meetings 12] [--minutes 20]

A meeting is four open microphones, on one of which someone speaks, and one open page. A line's
delay counts from the end of its last word. This program runs on the same cores.

The recordings have pauses, and little to minute. With `--read-out DIR/meetings/ami/*.json.gz`,
someone is always talking, in a synthetic voice, and says what was said in a real meeting.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.streams import (
    Sitting,
    cpu_seconds,
    describe_first_words,
    hold,
    resident_gb,
    spread,
)
from benchmarks.talk import Talk, read_out, recorded
from tests.support.instance import Instance

HELD_SECONDS = 3.0
PERIODS = 4


def measure(talks, real_writer, *, together=False):
    """Prints the figures, and returns whether the load was held."""
    count = len(talks)
    with tempfile.TemporaryDirectory() as folder:
        server, began = Instance(folder, real_writer=real_writer), time.monotonic()
        try:
            server.start()
            print(f"Ready after {time.monotonic() - began:.1f} s", flush=True)
            parts = {}
            for name in ("web", "transcription", "summarization"):
                parts[name] = [server.child(name), *server.child(name).children()]
            before = {name: cpu_seconds(processes) for name, processes in parts.items()}
            sittings = [Sitting(server.new_meeting(), talk) for talk in talks]
            memory, began, own = [], time.monotonic(), time.process_time()
            watch = partial(_note_memory, server, memory)
            asyncio.run(hold(sittings, watch, 0.0) if together else hold(sittings, watch))
            took, own = time.monotonic() - began, time.process_time() - own
            cpu = {name: cpu_seconds(parts[name]) - before[name] for name in parts}
            results = [each.meeting.json() for each in sittings]
        finally:
            server.stop()
    speech, length = sum(talk.speech_seconds for talk in talks), max(t.seconds for t in talks)
    print(f"{count} meetings of {length} s, {speech:.0f} s of speech; all idle after {took:.0f} s")
    print("Cores: " + ", ".join(f"{n} {s / took:.2f}" for n, s in (cpu | {"load": own}).items()))
    quarters = [round(memory[n * (len(memory) - 1) // 4], 2) for n in range(1, 5)]
    print(f"GB of memory after each quarter: {quarters}; {max(memory):.2f} at most")
    print(f"Longest delay that a page showed: {max(max(s.shown_delays) for s in sittings):.1f} s")
    print(f"Points: {sum(len(each['points']) for each in results)}")
    waits = [at - each.lines[id_].end for each in sittings for id_, at in each.written_at.items()]
    print(f"From a passage's end to its points, in turn: {[round(wait) for wait in waits]} s")
    last = (max(n.shown_at for n in s.lines.values()) - s.talk.turns[-1].end for s in sittings)
    print(f"From the end of the talk to the last line: {max(last):.1f} s")
    spoken = [(turn, each) for each in sittings for turn in each.talk.turns if turn.speech_seconds]
    unheard = sum(not _has_a_line(turn, each.lines.values()) for turn, each in spoken)
    print(f"Turns without a line: {unheard} of {len(spoken)}")
    print(describe_first_words(sittings))
    lines = [line for each in sittings for line in each.lines.values()]
    worst = 0.0
    for period in range(PERIODS):
        delays = [n.shown_at - n.end for n in lines if int(PERIODS * n.end / length) == period]
        print(f"Quarter {period + 1}, {len(delays)} lines: {spread(delays)}")
        worst = max(worst, statistics.quantiles(delays, n=20, method="inclusive")[-1])
    print(f"All {len(lines)} lines: {spread([line.shown_at - line.end for line in lines])}")
    return worst < HELD_SECONDS


def _note_memory(server, memory):
    memory.append(resident_gb(server.processes()))


def _has_a_line(turn, lines):
    return any(
        n.speaker == turn.speaker and n.start < turn.end and n.end > turn.start for n in lines
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--meetings", type=int, default=12)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--scripted-writer", action="store_true", help="to time transcripts alone")
    parser.add_argument("--read-out", type=Path, nargs="+", help="a transcript for each meeting")
    parser.add_argument("--together", action="store_true", help="all start and stop at once")
    options = parser.parse_args()
    seconds, scripts = 60 * options.minutes, options.read_out
    talks = [
        Talk(read_out(scripts[number], seconds) if scripts else recorded(seconds, number))
        for number in range(options.meetings)
    ]
    is_held = measure(talks, not options.scripted_writer, together=options.together)
    print("Held" if is_held else "Not held")


if __name__ == "__main__":
    main()
