"""People's lists of meetings, and the search index."""

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    pass
