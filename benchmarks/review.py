"""Measures how many planted false lines Review lists, and how many true ones.

    python -m benchmarks.review lessons [--most 60]    # held-out false and true claims
    python -m benchmarks.review minutes [--most 60]    # held-out meetings' fluent minutes
    python -m benchmarks.review exam [--most 60]       # the lines of exam/good, all true
    python -m benchmarks.review evidence               # needs no language model

No line has sources. Each reads MINUTEBOOK_EVAL_DATA, and prints one JSON object of shares, each
with its count. With --verbose, the mistakes go to standard error.
"""

import argparse
import json
import random
import sys
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.ask import held_out, shares
from minutebook.formats import transcript_file
from minutebook.meeting import Meeting, Utterance
from minutebook.minutes.check import with_sources
from minutebook.minutes.memo import Memo
from minutebook.minutes.models import MinutesModels
from minutebook.minutes.review.claims import Claim, claims_of
from minutebook.minutes.review.evidence import Evidence
from minutebook.minutes.review.report import review_claims
from minutebook.minutes.talk import Talk
from minutebook.settings import Settings
from minutebook.text.numbers import with_digits
from training.examples import as_item
from training.excerpts import data_folder, lines_of
from training.labels import Label


def lesson_claims():
    for labels, meeting in held_out():
        talk = Talk.of(meeting)
        for label, is_true in (claim for lesson in labels.lessons for claim in lesson.claims):
            item = as_item(label)
            yield talk, Claim(item.kind, "", label.text, [item]), is_true


def minutes_claims():
    """A real meeting's heading has the range of its lines."""
    invented = {labels.name: labels.lines for labels, _ in held_out()}
    text = Path(__file__).with_name("review_minutes.txt").read_text(encoding="utf-8")
    for heading, *rows in map(str.splitlines, text.strip().split("\n\n")[1:]):
        _, name, language = heading.split()
        source, _, span = name.partition("@")
        lines = lines_of(source)[slice(*map(int, span.split("-")))] if span else invented[name]
        said = [Utterance(id=str(n), speaker=s or None, text=t) for n, (s, t) in enumerate(lines)]
        talk = Talk.of(Meeting(language=language, utterances=said))
        for row in rows:
            item = as_item(Label(row[1], row[4:]))
            yield talk, Claim(item.kind, "", row[4:], [item]), row[0] == "Y"


def exam_claims():
    for path in sorted((data_folder() / "exam/good").glob("*.json")):
        lists = json.loads(path.read_bytes()).items()
        minutes = Meeting(**{kind: [each | {"id": ""} for each in own] for kind, own in lists})
        record = transcript_file.read((data_folder() / f"exam/{path.stem}.txt").read_bytes())
        checklist = json.loads((data_folder() / f"exam/{path.name}").read_bytes())
        minutes.language = record.language = checklist["language"]
        talk = Talk.of(record)
        yield from ((talk, claim, True) for claim in claims_of(minutes))


CLAIMS = {"lessons": lesson_claims, "minutes": minutes_claims, "exam": exam_claims}


def listed(cases, most, verbose, judge, embed):
    by_talk, found = defaultdict(list), defaultdict(list)
    for talk, claim, is_true in random.Random(0).sample(cases, min(most, len(cases))):
        by_talk[talk].append((replace(claim, id=str(len(by_talk[talk]))), is_true))
    for talk, own in by_talk.items():
        began = time.process_time()
        report = review_claims(talk, [claim for claim, _ in own], judge, embed, Memo({}, ""))
        found["cpu_seconds"] += [(time.process_time() - began) / len(own)] * len(own)
        lines = {line.id: line for line in report.unsupported}
        for claim, is_true in own:
            line, truth = lines.get(claim.id), "true" if is_true else "false"
            found[f"{truth}_listed"].append(line is not None)
            found[f"{truth}_with_no_support"].append(bool(line and line.plain))
            if verbose and is_true == (line is not None):
                print(truth, claim.text, line and line.explanation, sep=" | ", file=sys.stderr)
    return found


def evidence_found(embed):
    """It joins meetings by the dozen, as one alone is too easy to search."""
    by_language, found = defaultdict(list), defaultdict(list)
    for labels, meeting in held_out():
        by_language[meeting.language].append((labels, Talk.of(meeting).lines))
    for language, every in by_language.items():
        for first in range(0, len(every), 12):
            joined = every[first : first + 12]
            lines = [
                line._replace(sources=(f"{labels.name} {line.sources[0]}",))
                for labels, own in joined
                for line in own
            ]
            evidence = Evidence(Talk(lines, language), embed)
            for labels, _ in joined:
                for label in labels.items.values():
                    item = as_item(replace(label, text=with_digits(label.text, language)))
                    excerpt, said = evidence.found(item)
                    read = {line.sources[0] for line in excerpt.lines}
                    held = [f"{labels.name} {number}" in read for number in label.lines]
                    found["most_telling_line"].append(held[0])
                    found["all_lines"].append(all(held))
                    found["lacks_a_fact"].append(with_sources(excerpt, said)[1] is not None)
                    found["words"].append(sum(len(line.text.split()) for line in excerpt.lines))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", choices=[*CLAIMS, "evidence"])
    parser.add_argument("--most", type=int, default=60, help="lines to check")
    parser.add_argument("--verbose", action="store_true")
    arguments, models = parser.parse_args(), MinutesModels(Settings())
    embed = models.embedder.embed
    if arguments.data == "evidence":
        print(shares(evidence_found(embed)))
    else:
        cases = list(CLAIMS[arguments.data]())
        print(shares(listed(cases, arguments.most, arguments.verbose, models.judge, embed)))


if __name__ == "__main__":
    main()
