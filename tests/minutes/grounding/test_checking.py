import pytest

from minutebook.errors import ModelError
from minutebook.minutes.grounding.checking import fault, supported
from minutebook.minutes.grounding.facts import numbers
from minutebook.minutes.grounding.judge import MODEL_FILE, JudgeChoice
from minutebook.minutes.language.statements import statements
from minutebook.model_cache import ModelCache
from tests.support.minutes import passage, real_judge

QUOTES = "Ravi: Northgate quoted 5,200 for the windows and Brightside quoted 4,100."
ASKED = "Leo: Mia, could you chase the printer? | Mia: Sure, I'll ring them on Monday."
PASSED_ON = "Max: Can you take the notes, Zoe? | Zoe: Sorry, I'm away. | Ian: I can do them."
RENEWAL = "Sue: We won't renew the cleaning contract."
GRANT = "Pat: If the grant comes through, we'll hire a nurse."
GUIDE = "Olga: Ben is going to rewrite the guide, and I'll review it."
AUDIT = "Eve: The audit is on Tuesday, and the board meets on Thursday."


def lines(said):
    return passage(*said.split(" | "))


@pytest.mark.parametrize(
    ("said", "sentence", "found"),
    [
        (QUOTES, "Brightside quoted 4100.", None),
        (QUOTES, "Eastgate quoted 4,100.", "name"),
        (QUOTES, "Northgate quoted 5,300.", "number"),
        (QUOTES, "Northgate quoted 4,100.", "figure"),
        (QUOTES, "Ravi wants a holiday cottage with big windows.", "wording"),
        (AUDIT, "The board meets on Thursday.", None),
        (AUDIT, "The board meets tomorrow.", "date"),
        (AUDIT, "The audit is on Thursday.", "figure"),
        (AUDIT, "The board doesn't meet on Thursday.", "denial"),
        (AUDIT, "The team decided that the board meets on Thursday.", "certainty"),
        (AUDIT, "There is an audit because the board meets.", "certainty"),
        (RENEWAL, "The cleaning contract will not be renewed.", None),
        (RENEWAL, "The team will renew the cleaning contract.", "denial"),
        (GRANT, "A nurse will be hired if the grant comes through.", None),
        (GRANT, "The team will hire a nurse.", "certainty"),
        ("Ada: Maybe we could paint the hall.", "The team will paint the hall.", "certainty"),
        ("Ada: Maybe we could paint the hall.", "Ada suggests painting the hall.", None),
        ("Kim: I already sent the invoice.", "Kim will send the invoice.", "certainty"),
        ("Ada: It may cost at most 90 euros.", "It may cost 90 euros.", "certainty"),
        ("Ada: We will paint the hall.", "Ada will paint the hall.", "who"),
        ("Ravi: The water bill was 340 pounds.", "Ravi's water bill was 340 pounds.", "who"),
        (ASKED, "Mia will chase the printer on Monday.", None),
        (ASKED, "Leo will ring the printer on Monday.", "who"),
        (ASKED, "Mia asked Leo to chase the printer.", "who"),
        (PASSED_ON, "Ian can take the notes.", None),
        (PASSED_ON, "Zoe can take the notes.", "who"),
        (GUIDE, "Ben will rewrite the guide and Olga will review it.", None),
        (GUIDE, "Olga will rewrite the guide.", "who"),
    ],
)
def test_the_rules_name_the_fault(said, sentence, found):
    assert fault(sentence, statements(lines(said), "en"), "en", None) == found


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [
        ("Dan: Sales went up by twelve percent.", "Sales rose by 12 percent.", "Sales went down."),
        (
            "Kim: I sent the invoice to the council.",
            "Kim sent the council the invoice.",
            "The council sent the invoice to Kim.",
        ),
    ],
)
def test_the_judge_catches_what_words_do_not_show(said, right, wrong):
    assert supported(wrong, lines(said))
    assert not supported(wrong, lines(said), "en", real_judge())
    assert supported(right, lines(said), "en", real_judge())


@pytest.mark.parametrize(
    ("language", "said", "right", "wrong"),
    [
        ("de", "Wir kaufen keinen Drucker.", "Sie kaufen keinen Drucker.", "Sie kaufen Drucker."),
        ("de", "Das Dach kostet 12.400 Euro.", "Das Dach kostet 12400 Euro.", "Es kostet 12 Euro."),
        ("cs", "Eva: Pošlu to Petrovi.", "Eva to pošle Petrovi.", "Eva to pošle Janovi."),
        ("ja", "金曜日に新製品を発表します。", "金曜日に新製品を発表する。", "予算を削減する。"),
    ],
)
def test_other_languages(language, said, right, wrong):
    assert supported(right, lines(said), language)
    assert not supported(wrong, lines(said), language)


def test_nothing_is_supported_by_no_lines():
    assert not supported("The roof leaks.", [])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("two thousand four hundred and five", ["2405"]),
        ("twenty-five or 2,400, on the 16th", ["25", "2400", "16"]),
        ("a hundred, 4 million", ["100", "4000000"]),
        ("five six, twelve fifty", ["5", "6", "12", "50"]),
        ("2.5 at 10:30", ["2.5", "10:30"]),
    ],
)
def test_numbers(text, found):
    assert numbers(text) == found


def test_a_damaged_judge_is_refused_in_one_line(tmp_path):
    (tmp_path / MODEL_FILE).touch()
    with pytest.raises(ModelError, match=r"^Cannot load [^\n]+$"):
        JudgeChoice(str(tmp_path)).load(ModelCache(tmp_path / "models"), threads=1)
