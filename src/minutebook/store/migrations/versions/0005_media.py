"""Files being imported, and the speech that is kept."""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    pass
