"""An invented committee's talk on three subjects, each long enough for a point."""

from tests.support.minutes import passage

ROOF = [
    "Ada: The roof is leaking above the main hall, and the slates need replacing before winter.",
    "Ben: A roofer quoted 2,400 pounds for the slates, the gutters and the scaffolding.",
]
FAIR = [
    "Cora: The summer fair will have twelve stalls, a raffle and a band on the green.",
    "Ben: We need twenty volunteers for the stalls, and raffle prizes from the shops.",
]
BUDGET = [
    "Ada: The budget shows a surplus of 900 pounds, as the grant income was higher this year.",
    "Cora: The treasurer will send the accounts and the budget to the auditor on Friday.",
]
MORE_ROOF = [
    "Ben: The roofer can start on the slates on Monday if the scaffolding arrives in time.",
    "Ada: We will cover the floor under the roof leak with sheets until the roofer is done.",
]
AGENDA = "1. Roof repairs\n2. Summer fair\n3. Budget"


def as_posted(*lines):
    return [{"speaker": line.speaker, "text": line.text} for line in passage(*lines)]
