import pytest

from minutebook.minutes.superseding import supersedes


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("The rent went up to 1,610 pounds.", "Ben: “The rent is 1,680, not 1,610.”", True),
        ("The team should ship on Thursday.", "The team should ship next Monday instead.", True),
        ("The fair is in June.", "The fair has moved to July.", True),
        ("We expect forty guests.", "Actually we expect sixty guests.", True),
        ("The rent is 45 pounds.", "The insurance is 680 pounds, not 610.", False),
        ("The rent is 45 pounds.", "The insurance is actually 680 pounds.", False),
        ("The rent is 610 pounds.", "The insurance is 680 pounds, not 610.", False),
        ("The rent is 680 pounds.", "The rent is 680 pounds, not 610.", False),
        ("Ben will call on Friday.", "Ben will paint on Monday instead.", False),
        ("The first quote is 850 pounds.", "The other quote is 900 pounds.", False),
        ("It scored three point one.", "Let's add one instead of three.", False),
        ("The error is 40 percent.", "The error is 16 with tea instead of coffee.", False),
        ("The fair has 12 stalls.", "The fair has moved to July.", False),
    ],
)
def test_only_a_correction_of_the_same_thing_supersedes(earlier, later, expected):
    assert supersedes(later, earlier) == expected
