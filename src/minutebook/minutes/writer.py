"""The writer: asks a language model for each kind of text, and keeps what passes the check."""

from collections.abc import Sequence
from dataclasses import dataclass

from minutebook.minutes import prompts
from minutebook.minutes.check import Verdict, check, with_sources, without_stray_sources
from minutebook.minutes.dictation import with_dictated
from minutebook.minutes.excerpts import Excerpt, runs
from minutebook.minutes.items import Item
from minutebook.minutes.likeness import SAME_ITEM, likeness, quotation
from minutebook.models.built_in import BATCH, BuiltInModel
from minutebook.models.language import Judge, LanguageModel
from minutebook.models.summarizer import Summarizer
from minutebook.text.content import terms
from minutebook.text.lexicon import lexicon
from minutebook.text.numbers import figures
from minutebook.text.words import sentences, words

MOST_TITLE_WORDS = 8
MOST_CARD_WORDS = 14
FEWEST_QUOTED_TERMS = 3
# A plain checkpoint writes one sentence about whatever it is given, so it gets little at a time.
CHECKPOINT_BYTES = 480


@dataclass(frozen=True)
class Writer:
    model: LanguageModel
    judge: Judge
    checkpoint: Summarizer | None = None
    """Writes the points in the model's place, in the languages that it knows."""

    @property
    def version(self) -> str:
        """Names its models, as a key for remembering what they wrote."""
        return f"{self.model.version}, {self.judge.version}"

    def minutes(self, excerpts: Sequence[Excerpt]) -> list[list[Item]]:
        """Returns each excerpt's points, decisions and actions, in the order of the talk."""
        found = []
        # The judge is quick only while the model still holds the excerpts that it wrote about.
        for first in range(0, len(excerpts), BATCH):
            batch = excerpts[first : first + BATCH]
            for excerpt, items in zip(batch, self._minutes(batch), strict=True):
                cited = [without_stray_sources(excerpt, item) for item in items]
                found.append(with_dictated(excerpt, _once_each(cited, excerpt.language)))
        return found

    def answer(self, excerpt: Excerpt, question: str) -> list[Item]:
        """Returns the answer's sentences. There are none if the lines do not say."""
        [written] = self.model.complete([prompts.answer(excerpt, question)])
        if found := self._sentences([excerpt], [written])[0]:
            return found
        # The judge cannot vouch for "It is 340.", but the line that it cites can be quoted.
        text, numbers = prompts.read_citation(written)
        cited, missing = with_sources(excerpt, Item("point", text, excerpt.sources_of(numbers)))
        quoted = quotation(excerpt, cited) if numbers and not missing else None
        return [quoted] if quoted else []

    def summaries(self, excerpts: Sequence[Excerpt]) -> list[list[Item]]:
        """Returns, for each list of items, a few sentences on what came of them."""
        return self._sentences(excerpts, self.model.complete([*map(prompts.summary, excerpts)]))

    def titles(self, excerpts: Sequence[Excerpt]) -> list[str | None]:
        """Returns a title for each list of items. A title claims nothing, so it is not judged."""
        written = self.model.complete([prompts.title(excerpt) for excerpt in excerpts])
        titles = [" ".join(title.split()).strip(".\"“”'*#- ") for title in written]
        return [
            title if _names(title, excerpt) else None
            for title, excerpt in zip(titles, excerpts, strict=True)
        ]

    def card(self, excerpt: Excerpt, line: int) -> Item | None:
        """Returns the idea in that line, which counts from 1, if it holds one."""
        [written] = self.model.complete([prompts.card(excerpt, line)])
        text = " ".join(written.split()).strip('."“” ')
        if not 0 < len(words(text)) <= MOST_CARD_WORDS:
            return None
        [verdict] = check(self.judge, [(excerpt, Item("point", text, excerpt.sources_of([line])))])
        return verdict.item if verdict.passes else None

    def _minutes(self, excerpts: Sequence[Excerpt]) -> list[list[Item]]:
        if self.checkpoint and self.checkpoint.writes(excerpts[0].language):
            return [self._points(excerpt, self.checkpoint) for excerpt in excerpts]
        drafts = self._drafts(excerpts)
        claims = [
            (each, item) for each, items in zip(excerpts, drafts, strict=True) for item in items
        ]
        verdicts = check(self.judge, claims)
        failed = [
            (c[0], v.item) for c, v in zip(claims, verdicts, strict=True) if not self._keeps(v)
        ]
        mended = iter(self._mended(failed))
        kept = iter([each.item if self._keeps(each) else next(mended) for each in verdicts])
        return [[item for _ in items if (item := next(kept))] for items in drafts]

    def _keeps(self, draft: Verdict) -> bool:
        """Half of the built-in model's doubtful points are false, which is worse than a gap.

        A doubtful decision or action stays, marked, because a person confirms each of those.
        """
        return draft.passes and not (self._is_own_point(draft.item) and draft.item.doubtful)

    def _is_own_point(self, item: Item) -> bool:
        author: object = self.model
        return author is self.judge and item.kind == "point"

    def _drafts(self, excerpts: Sequence[Excerpt]) -> list[list[Item]]:
        """What cites only the earlier lines has been minuted with them."""
        # Items that failed together often have the same lines to be written again from.
        distinct, drafts = list(dict.fromkeys(excerpts)), {}
        answers = self.model.complete([prompts.minutes(excerpt) for excerpt in distinct])
        for excerpt, answer in zip(distinct, answers, strict=True):
            own = {source for line in excerpt.lines[excerpt.earlier :] for source in line.sources}
            items = prompts.read_items(answer, excerpt)
            drafts[excerpt] = [item for item in items if own.intersection(item.sources)]
        return [drafts[excerpt] for excerpt in excerpts]

    def _mended(self, failed: Sequence[tuple[Excerpt, Item]]) -> list[Item | None]:
        """The built-in model's second tries at a point are seldom clear, so it gets none."""
        again = iter(self._written_again([f for f in failed if not self._is_own_point(f[1])]))
        return [
            (None if self._is_own_point(item) else next(again)) or _quoted_instead(excerpt, item)
            for excerpt, item in failed
        ]

    def _written_again(self, failed: Sequence[tuple[Excerpt, Item]]) -> list[Item | None]:
        """With only an item's own lines to read, the model has less to confuse."""
        narrow = [excerpt.narrowed(item.sources) for excerpt, item in failed]
        claims = [
            (excerpt, max(items, key=lambda new: likeness(new, old, excerpt.language), default=old))
            for (excerpt, old), items in zip(failed, self._drafts(narrow), strict=True)
        ]
        return [
            verdict.item
            if self._keeps(verdict) and likeness(verdict.item, old, excerpt.language) >= SAME_ITEM
            else None
            for (excerpt, old), verdict in zip(failed, check(self.judge, claims), strict=True)
        ]

    def _points(self, excerpt: Excerpt, checkpoint: Summarizer) -> list[Item]:
        claims = []
        for lines in runs(excerpt.lines[excerpt.earlier :], CHECKPOINT_BYTES):
            part = Excerpt(lines, excerpt.language)
            dialogue = "\n".join(f"{line.label}: {line.text}".removeprefix(": ") for line in lines)
            if terms(dialogue, part.language) and checkpoint.fits(dialogue):
                written = sentences(checkpoint.summarize(dialogue), part.language)
                claims += [(part, Item("point", sentence)) for sentence in written]
        verdicts = zip(claims, check(self.judge, claims), strict=True)
        found = (v.item if v.passes else quotation(part, v.item) for (part, _), v in verdicts)
        return list(filter(None, found))

    def _sentences(self, excerpts: Sequence[Excerpt], answers: Sequence[str]) -> list[list[Item]]:
        found = []
        for excerpt, answer in zip(excerpts, answers, strict=True):
            text, numbers = prompts.read_citation(answer)
            said = sentences(text, excerpt.language) if words(text) else []
            claims = [(excerpt, Item("point", each, excerpt.sources_of(numbers))) for each in said]
            found.append([verdict.item for verdict in check(self.judge, claims) if verdict.passes])
        return found


def writer_for(built_in: BuiltInModel, chosen: LanguageModel | Summarizer | None) -> Writer:
    """The built-in model is always the judge, and writes whatever the chosen one does not."""
    if isinstance(chosen, Summarizer):
        return Writer(built_in, built_in, chosen)
    return Writer(chosen or built_in, built_in)


def _quoted_instead(excerpt: Excerpt, item: Item) -> Item | None:
    """An outcome or a figure is worth a quotation, if that names what it is about."""
    if item.kind == "point" and not figures(item.text, excerpt.language):
        return None
    return quotation(excerpt, item, FEWEST_QUOTED_TERMS)


def _names(title: str, excerpt: Excerpt) -> bool:
    """Whether the title is short, and has no name or figure that the lines lack."""
    every = [source for line in excerpt.lines for source in line.sources]
    _, missing = with_sources(excerpt, Item("point", title.capitalize(), every))
    return 0 < len(words(title)) <= MOST_TITLE_WORDS and missing is None


def _once_each(items: Sequence[Item], language: str) -> list[Item]:
    """Of two items that say the same, a decision or an action outlasts a point."""
    kept: list[Item] = []
    denial = lexicon(language).denial
    for item in items:
        same = (
            at
            for at, other in enumerate(kept)
            if terms(item.wording, language) == terms(other.wording, language)
            and len(denial.findall(item.text)) == len(denial.findall(other.text))
            and figures(item.wording, language) == figures(other.wording, language)
            and (
                "point" in (item.kind, other.kind)
                or (item.kind, item.owner) == (other.kind, other.owner)
            )
        )
        if (at := next(same, None)) is None:
            kept.append(item)
        elif kept[at].kind == "point" != item.kind:
            kept[at] = item
    return kept
