"""A glossary file: a term a line, perhaps with what is heard for it, as in `Kea = care, Kia`."""

from pathlib import Path

from minutebook.errors import InputError
from minutebook.meeting import Term

MOST_BYTES = 100_000


def read(path: Path) -> list[Term]:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"{path}: a glossary holds up to {MOST_BYTES // 1000} kB")
        lines = content.decode("utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: a glossary must be saved as UTF-8 text") from None
    terms = []
    for number, line in enumerate(lines, 1):
        text, _, heard = (" ".join(part.split()) for part in line.partition("="))
        if "," in text or ";" in text or (heard and not text):
            raise InputError(f"{path}: line {number}: give one term a line, as in: Kea = care, Kia")
        if text:
            heard_as = [each.strip() for each in heard.split(",") if each.strip()]
            terms.append(Term(text=text, heard_as=heard_as))
    return terms
