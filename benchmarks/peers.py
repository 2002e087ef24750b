"""Minutebook beside Minuteman's method and WhisperLiveKit, live, on the same talk.

    MINUTEBOOK_EVAL_DATA=DIR python -m benchmarks.peers [--seconds 180]

They run one after another. The peers write no minutes, so Minutebook's writer is scripted.
"""

import argparse
import os
from collections import Counter
from functools import partial
from itertools import groupby

import jiwer
from transformers.models.whisper.english_normalizer import EnglishTextNormalizer

from benchmarks import systems
from benchmarks.streams import spread
from benchmarks.talk import Talk, recorded

normalize = EnglishTextNormalizer({})


def score(talk, run):
    """Errors and words for each kind of speech, and each turn's delay from its last word."""
    said = [(word, turn) for turn in talk.turns for word in normalize(turn.text).split()]
    shown = [
        (word, at)
        for at, pieces in groupby(run.texts, key=lambda piece: piece[1])
        for word in normalize(" ".join(text for text, _ in pieces)).split()
    ]
    texts = (" ".join(word for word, _ in words) for words in (said, shown))
    errors, delays = Counter(), []
    for step in jiwer.process_words(*texts).alignments[0]:
        places = range(step.ref_start_idx, step.ref_end_idx)
        if step.type == "insert":
            kind = said[max(step.ref_start_idx - 1, 0)][1].kind
            errors[kind] += step.hyp_end_idx - step.hyp_start_idx
        elif step.type != "equal":
            errors.update(said[place][1].kind for place in places)
        for other, place in enumerate(places if step.type == "equal" else (), step.hyp_start_idx):
            turn, at = said[place][1], shown[other][1]
            if at and (place + 1 == len(said) or said[place + 1][1] is not turn):
                delays.append(at - turn.spoken_until)
    return errors, Counter(turn.kind for _, turn in said), delays


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=int, default=180, help="of the talk")
    parser.add_argument("--kit-model", default="openai/whisper-base")
    options = parser.parse_args()
    talk = Talk(recorded(options.seconds))
    print(f"{talk.seconds} s, {talk.speech_seconds:.0f} s of speech, {len(talk.turns)} turns")
    for name, hear in {
        "Minutebook, no page open": partial(systems.minutebook, watched=False),
        "Minutebook, a page open": partial(systems.minutebook, watched=True),
        "Minuteman's method": systems.minuteman_method,
        "WhisperLiveKit": partial(systems.whisperlivekit, model=options.kit_model),
    }.items():
        run = hear(talk)
        errors, words, delays = score(talk, run)
        rates = {f"{kind} ({words[kind]} words)": errors[kind] / words[kind] for kind in words}
        rates["all"] = errors.total() / words.total()
        print(
            f"\n{name}",
            "WER %: " + ", ".join(f"{kind} {100 * rate:.1f}" for kind, rate in rates.items()),
            f"CPU seconds for a second of speech: {run.cpu_seconds / talk.speech_seconds:.3f}",
            f"Delay, {len(delays)} turns: {spread(delays)}",
            f"Memory: {run.memory_gb:.2f} GB",
            f"Meetings, by CPU time alone: {os.cpu_count() * talk.seconds / run.cpu_seconds:.1f}",
            *run.remarks,
            sep="\n  ",
            flush=True,
        )


if __name__ == "__main__":
    main()
